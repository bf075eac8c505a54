#include "interpreter/kernel.hpp"

#include "interpreter/decoder.hpp"
#include "interpreter/windows.hpp"
#include "ptx/error.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

std::uint64_t kernels_made = 0;

/// Without the result type and the parameters, which say nothing that the rest does not.
std::string short_name(std::string_view symbol) {
  std::string name = demangle(symbol);
  if (name.starts_with("void ")) name.erase(0, 5);
  int depth = 0;
  for (std::size_t at = name.ends_with(')') ? name.size() : 0; at-- > 0;) {
    depth += (name[at] == ')') - (name[at] == '(');
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

}  // namespace

Kernel::Kernel(const Module& module, const Module::Symbol& symbol)
    : module_(module),
      symbol_(symbol),
      name_(short_name(symbol.function->name)),
      id_(++kernels_made) {
  entry_ = &function(symbol);
}

Function& Kernel::callee(const Module::Symbol& symbol) {
  const auto [entry, is_new] = functions_.try_emplace(symbol.function);
  if (is_new) undecoded_.push_back(&symbol);
  return entry->second;
}

Function& Kernel::function(const Module::Symbol& symbol) {
  Function& wanted = callee(symbol);
  while (!undecoded_.empty()) {
    const Module::Symbol& next = *undecoded_.back();
    undecoded_.pop_back();
    Decoder(*this, next, functions_[next.function]).decode();
  }
  return wanted;
}

std::uint32_t Kernel::intern(const Location& location) {
  const auto [entry, is_new] = location_indices_.try_emplace(location, locations_.size());
  if (is_new) locations_.push_back(location);
  return entry->second;
}

Address Kernel::place_shared(const ptx::Variable& variable, const void* owner) {
  if (variable.bytes == 0) {
    shared_arrays_[dynamic_region].name = variable.name;
    return dynamic_region * region_spacing;
  }
  if (variable.bytes > most_region_bytes || shared_arrays_.size() * region_spacing >= INT32_MAX) {
    throw ptx::Error("there is too much shared memory");
  }
  const auto [entry, is_new] =
      shared_regions_.try_emplace({owner, variable.name}, shared_arrays_.size());
  if (is_new) shared_arrays_.push_back({variable.name, variable.bytes});
  return entry->second * region_spacing;
}

std::uint64_t Kernel::static_shared_bytes() const {
  std::uint64_t bytes = 0;
  for (const SharedArray& array : shared_arrays_) {
    // What is named like a register is the driver's, and does not count against the kernel.
    if (!array.name.starts_with('%')) bytes += array.bytes;
  }
  return bytes;
}

void Kernel::end_launch() {
  if (--running_launches_ != 0) return;
  for (auto& [declaration, function] : functions_) function.trim_frames();
}

}  // namespace warpcheck::sim
