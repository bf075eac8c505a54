#include "model/contract.hpp"

#include <fmt/core.h>

#include <cmath>

#include "text/join.hpp"

namespace warpcheck {
namespace {

using reference::Precision;

constexpr std::array<std::pair<const char*, Precision>, 3> narrow_types = {{
    {"rounds_to<float>", Precision::of<float>()},
    {"rounds_to<__half>", {0x1p-11, 0x1p-14, 0x1.ffcp15}},
    {"rounds_to<__nv_bfloat16>", {0x1p-8, 0x1p-126, 0x1.fep127}},
}};

std::string join_kinds(Memory set) {
  std::vector<std::string_view> names;
  for (const Memory kind : memory_kinds) {
    if (includes(set, kind)) names.push_back(name_of(kind));
  }
  return join(names, " | ");
}

}  // namespace

std::string_view name_of(Memory kind) {
  switch (kind) {
    case Memory::pageable:
      return "pageable";
    case Memory::pinned:
      return "pinned";
    case Memory::registered:
      return "registered";
    case Memory::managed:
      return "managed";
    case Memory::device:
      return "device";
  }
  return "mixed";
}

std::optional<Memory> memory_named(std::string_view name) {
  for (const Memory kind : memory_kinds) {
    if (name_of(kind) == name) return kind;
  }
  return std::nullopt;
}

std::string_view name_of(Scalar type) {
  constexpr std::array names = {"float", "double", "int", "long", "unsigned", "unsigned long"};
  return names.at(static_cast<std::size_t>(type));
}

Range Contract::limit(std::string_view name) const {
  const auto found = limits.find(name);
  return found == limits.end() ? Range{} : found->second;
}

Range Contract::nonzero_limit(std::string_view name) const {
  return {std::max<int64_t>(limit(name).lo, 1), limit(name).hi};
}

bool Contract::admits(std::string_view name, int64_t count) const {
  return count == 0 ? has("empty_problems") : limit(name).contains(count);
}

std::vector<int64_t> Contract::block_sizes() const {
  if (!listed_block_sizes.empty()) return {listed_block_sizes.begin(), listed_block_sizes.end()};
  std::vector<int64_t> sizes;
  const Range range = limits.contains("block_sizes") ? limit("block_sizes") : Range{1, 1};
  for (int64_t size = range.lo; size <= range.hi; ++size) sizes.push_back(size);
  return sizes;
}

Memory Contract::accepts(const std::string& argument) const {
  const auto found = accepted_by_argument.find(argument);
  return found == accepted_by_argument.end() ? accepted : found->second;
}

Memory Contract::usual_memory(const std::string& argument) const {
  for (const Memory kind : memory_kinds) {
    if (includes(accepts(argument), kind)) return kind;
  }
  return Memory::device;
}

std::vector<int64_t> Contract::choices(std::string_view always, std::string_view either) const {
  if (has(either)) return {0, 1};
  return {has(always) ? 1 : 0};
}

bool Contract::choose(std::string_view always, std::string_view either, bool wanted) const {
  return has(either) ? wanted : has(always);
}

Scalar Contract::matrix_type() const {
  return has("matrix_in<float>") ? Scalar::f32 : has("matrix_in<double>") ? Scalar::f64 : value;
}

Features Contract::storage() const {
  Features calls = features;
  std::erase_if(calls, [](const std::string& call) {
    return !call.starts_with("stored_as(") && !call.starts_with("matrix_in<") &&
           call != "pads_with_zeros" && call != "interleaved";
  });
  return calls;
}

Precision Contract::precision() const {
  Precision own = value == Scalar::f32 ? Precision::of<float>() : Precision::of<double>();
  for (const auto& [feature, type] : narrow_types) {
    if (!has(feature)) continue;
    own = {std::max(own.unit_roundoff, type.unit_roundoff),
           std::max(own.smallest_normal, type.smallest_normal), std::min(own.largest, type.largest),
           own.rounds_inputs || type.unit_roundoff > own.unit_roundoff};
  }
  own.rounds_inputs = own.rounds_inputs || has("matrix_in<double>");
  own.storage_step = storage_step.value_or(0);
  own.normwise = has("normwise");
  own.pivots_in_blocks = has("pivots_in_blocks");
  return own;
}

int Contract::exponent(int in_float, int in_double) const {
  constexpr int of_float = std::numeric_limits<float>::max_exponent;
  const int own = std::min(std::ilogb(precision().largest) + 1,
                           matrix_type() == Scalar::f32 ? of_float : INT32_MAX);
  return (own > of_float ? in_double : in_float * own / of_float) / (own_mathematics ? 8 : 1);
}

int Contract::spread(int in_float, int in_double) const {
  // Unscaled data, from the smallest entry to the diagonal of a long row, takes up this much.
  constexpr double unscaled = 12;
  const int wanted = exponent(in_float, in_double);
  if (!magnitudes) return wanted;
  const double room = std::log2(magnitudes->hi) - std::log2(magnitudes->lo) - unscaled;
  return static_cast<int>(std::clamp<double>(room / 2, 0, wanted));
}

double Contract::round(double number) const {
  return value == Scalar::f32 ? static_cast<float>(number) : number;
}

std::vector<std::string> describe(const Contract& contract) {
  std::vector<std::string> calls = {
      fmt::format("{} values, {} indices", name_of(contract.value), name_of(contract.index))};
  if (contract.matrix_type() != contract.value)
    calls.push_back(fmt::format("a matrix of {}", name_of(contract.matrix_type())));
  for (const auto& [name, range] : contract.limits) {
    calls.push_back(name == "block_sizes" && !contract.listed_block_sizes.empty()
                        ? fmt::format("{}({{{}}})", name, join(contract.block_sizes(), ", "))
                        : fmt::format("{}({}, {})", name, range.lo, range.hi));
  }
  if (const auto range = contract.magnitudes)
    calls.push_back(fmt::format("magnitudes({}, {})", range->lo, range->hi));
  if (const auto step = contract.storage_step) calls.push_back(fmt::format("rounds_to({})", *step));
  calls.push_back(fmt::format("accepts({})", join_kinds(contract.accepted)));
  for (const auto& [argument, kinds] : contract.accepted_by_argument) {
    calls.push_back(fmt::format("accepts(\"{}\", {})", argument, join_kinds(kinds)));
  }
  for (const std::string& feature : contract.features) {
    if (!feature.starts_with("matrix_in<"))
      calls.push_back(feature.ends_with(')') ? feature : feature + "()");
  }
  return calls;
}

}  // namespace warpcheck
