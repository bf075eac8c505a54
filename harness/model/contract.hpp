// What a subject promises to handle. Generation and shrinking stay inside it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <warpcheck/definition.hpp>
#include <warpcheck/memory.hpp>
#include <warpcheck/reference/solution.hpp>

namespace warpcheck {

using detail::Scalar;
using reference::Magnitudes;
using std::int64_t;

/// In the order in which they are chosen when a case does not say.
inline constexpr std::array memory_kinds = {Memory::device, Memory::pageable, Memory::managed,
                                            Memory::pinned, Memory::registered};

std::string_view name_of(Memory kind);
std::optional<Memory> memory_named(std::string_view name);

/// The name of the C++ type.
std::string_view name_of(Scalar type);

/// Both ends belong to it.
struct Range {
  static constexpr int64_t unlimited = std::numeric_limits<int64_t>::max();

  int64_t lo = 0;
  int64_t hi = unlimited;

  bool contains(int64_t value) const { return lo <= value && value <= hi; }
  int64_t clamp(int64_t value) const { return std::max(lo, std::min(value, hi)); }
};

using Features = std::set<std::string, std::less<>>;

class OwnMathematics;

/// Limits and features go by the name of the call that declares them.
struct Contract {
  std::string operation;
  Scalar value = Scalar::f64;
  Scalar index = Scalar::i32;
  std::map<std::string, Range, std::less<>> limits;
  /// Narrows the limit "block_sizes", unless empty.
  std::set<int64_t> listed_block_sizes;
  Features features;
  Memory accepted = Memory::device;
  std::map<std::string, Memory> accepted_by_argument;
  /// Of nonzero inputs and pivots.
  std::optional<Magnitudes> magnitudes;
  /// Of `rounds_to(step)`.
  std::optional<double> storage_step;
  /// The host code that the subject brings, if any. Only a supervisor has it.
  std::shared_ptr<const OwnMathematics> own_mathematics{};

  bool has(std::string_view feature) const { return features.contains(feature); }
  Range limit(std::string_view name) const;
  /// The limit on a count that is 0 only in an empty problem, without that 0.
  Range nonzero_limit(std::string_view name) const;
  /// Whether the count is within its limit, or is a 0 that the subject takes.
  bool admits(std::string_view name, int64_t count) const;
  /// Just 1, for an operation without blocks.
  std::vector<int64_t> block_sizes() const;

  Memory accepts(const std::string& argument) const;
  Memory usual_memory(const std::string& argument) const;

  /// Of a pair of features such as "one_based" and "any_index_base": the values that the property
  /// takes, and the one of them that is nearest to `wanted`.
  std::vector<int64_t> choices(std::string_view always, std::string_view either) const;
  bool choose(std::string_view always, std::string_view either, bool wanted) const;

  /// Of a sparse matrix's values.
  Scalar matrix_type() const;
  /// The calls that say how arrays are stored, which a case does not.
  Features storage() const;

  reference::Precision precision() const;
  /// How far data may be scaled, as a power of two, for the range of the narrowest type that the
  /// subject uses. The figure for half precision follows from that for float. A user's mathematics
  /// may multiply many inputs, and gets an eighth of it.
  int exponent(int in_float, int in_double) const;
  /// The same for scaling up and down within one array, which must fit `magnitudes` too.
  int spread(int in_float, int in_double) const;
  /// To the subject's value type.
  double round(double number) const;
};

/// The contract as the calls that declare it.
std::vector<std::string> describe(const Contract& contract);

}  // namespace warpcheck
