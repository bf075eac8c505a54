#include "interpreter/kernel.hpp"

#include <utility>
#include <warpcheck/protocol/names.hpp>

#include "interpreter/busy.hpp"
#include "interpreter/card.hpp"
#include "interpreter/decoder.hpp"
#include "interpreter/windows.hpp"
#include "ptx/error.hpp"
#include "report/findings.hpp"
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

std::string Location::function() const {
  if (symbol == nullptr) return {};
  return protocol::bare_name(demangle(inlined_function.empty()
                                          ? std::string(symbol->function->name)
                                          : debug_string(symbol->file->unit, inlined_function)));
}

Kernel::Kernel(const Module& module, const Module::Symbol& symbol)
    : module_(module),
      symbol_(symbol),
      name_(short_name(symbol.function->name)),
      id_(++kernels_made),
      shared_arrays_{{}, {.base = dynamic_region * region_spacing}} {
  traits_.is_library = name_.starts_with("cub::") || name_.starts_with("thrust::");
  entry_ = &function(symbol);
}

Function& Kernel::callee(const Module::Symbol& symbol) {
  const auto [entry, is_new] = functions_.try_emplace(symbol.function);
  if (is_new) undecoded_.push_back(&symbol);
  return entry->second;
}

Function& Kernel::function(const Module::Symbol& symbol) {
  Function& wanted = callee(symbol);
  std::vector<Decoded> decoded;
  while (!undecoded_.empty()) {
    const Module::Symbol& next = *undecoded_.back();
    undecoded_.pop_back();
    Function& function = functions_[next.function];
    decoded.push_back({&function, Decoder(*this, next, function).decode()});
  }
  if (!decoded.empty()) find_value_uses(decoded, traits_);
  for (const auto& [function, draft] : decoded) {
    assign_registers(*function, draft);
    mark_unset_registers(*function);
  }
  return wanted;
}

const ptx::Assembly& Kernel::assembly() {
  if (assembly_) return *assembly_;
  const Busy busy;
  const ptx::Unit& unit = symbol_.file->unit;
  const bool needs_newer_card = std::cmp_greater_equal(unit.architecture, card::architecture());
  try {
    return assembly_.emplace(ptx::assemble(
        {.text = symbol_.file->text,
         .kernel = declaration().name,
         .target = needs_newer_card ? std::string(unit.target) : text("sm_", card::architecture()),
         .is_part = module_.files().size() > 1},
        settings().ptxas, settings().ptxas_answers));
  } catch (const ptx::Error& error) {
    cannot_run(text("the simulator needs ptxas to tell whether kernel ", name_,
                    " fits the card, but ", error.what(), "; set WARPCHECK_PTXAS"));
  }
}

std::uint32_t Kernel::intern(const Location& location) {
  const auto [entry, is_new] = location_indices_.try_emplace(location, locations_.size());
  if (is_new) locations_.push_back(location);
  return entry->second;
}

std::uint32_t Kernel::within(std::uint32_t location, std::uint32_t call) {
  const std::uint64_t key = std::uint64_t{location} << 32 | call;
  if (const auto known = locations_within_.find(key); known != locations_within_.end()) {
    return known->second;
  }
  Location inner = locations_[location];
  inner.caller = inner.caller ? within(*inner.caller, call) : call;
  // A line comes only once in a stack, so that a recursion has few.
  for (auto outer = inner.caller; outer; outer = locations_[*outer].caller) {
    if (locations_[*outer].file == inner.file && locations_[*outer].line == inner.line) {
      return locations_within_[key] = *outer;
    }
  }
  return locations_within_[key] = intern(inner);
}

std::vector<protocol::SourceLine> Kernel::stack(std::uint32_t location) const {
  std::vector<protocol::SourceLine> lines;
  for (std::optional at = location; at; at = locations_[*at].caller) {
    lines.push_back(locations_[*at].source());
    lines.back().function = locations_[*at].function();
  }
  return lines;
}

Address Kernel::place_shared(const ptx::Variable& variable, const void* owner) {
  if (variable.bytes == 0) {
    shared_arrays_[dynamic_region].name = variable.name;
    return shared_arrays_[dynamic_region].base;
  }
  if (variable.bytes > most_region_bytes || shared_arrays_.size() * region_spacing >= INT32_MAX) {
    throw ptx::Error("there is too much shared memory");
  }
  const auto [entry, is_new] =
      shared_regions_.try_emplace({owner, variable.name}, shared_arrays_.size());
  // ptxas packs the arrays, so each is aligned as it is declared, and no better.
  const Address base = entry->second * region_spacing + variable.alignment % most_region_bytes;
  if (is_new) shared_arrays_.push_back({variable.name, variable.bytes, base});
  return base;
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
