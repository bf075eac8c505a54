// One input of one operation.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include <warpcheck/reference/block_matrix.hpp>

#include "model/signature.hpp"

namespace warpcheck {

using reference::BlockMatrix;

struct Operation;

/// Where a problem lies on the maps of a report.
struct Extents {
  std::string size_name;
  int64_t size = 0;
  /// Zero if it has no blocks.
  int64_t n_var = 0;
  int64_t n_eqn = 0;
};

/// A value for each operand. Arrays are row-major, zero-based and without padding, however the
/// subject is given them, and hold integers as doubles. A copy shares them until it is edited.
class Problem {
 public:
  Problem() = default;
  /// With no arrays yet, counts of 0, blocks of 1, and scalars as they usually are.
  explicit Problem(const Operation& operation);

  std::map<std::string, int64_t, std::less<>> sizes;
  /// What each stride has beyond the least.
  std::map<std::string, int64_t, std::less<>> padding;
  std::map<std::string, double, std::less<>> scalars;
  Features flags;
  /// Filler (see Filler) of this many rows or systems comes first. Each of those rows holds
  /// `leading_row_length` zero blocks or, if that is 0, the identity block.
  int64_t leading = 0;
  int64_t leading_row_length = 0;

  const Operation& operation() const { return *operation_; }
  /// As a problem of the complex form of its operation, or of the real one.
  Problem as(const Operation& operation) const;

  int64_t size(std::string_view name) const;
  /// Gives whether that changes it.
  bool set_flag(const std::string& name, bool value);

  bool has(std::string_view array) const { return arrays_.contains(array); }
  /// Empty if it has none.
  const Vector& operator[](std::string_view array) const;
  Vector& edit(const std::string& array);
  void set(const std::string& array, Vector elements);

  /// The built-in operations leave their one matrix unnamed. A pattern gets values of 1.
  BlockMatrix matrix(std::string_view name = "") const;
  Indices row_ptr(const Operand& matrix) const;
  /// Sets its rows and columns too, and its values if it has some.
  void set_matrix(const Operand& matrix, BlockMatrix a);

  /// Whether the flags have the operand take part; and whether it is then an input.
  bool uses(const Operand& operand) const;
  bool reads(const Operand& array) const;
  /// The elements of an array; or those in one step along one of its extents.
  int64_t length(const Operand& array) const { return step(array, -1) + array.extra; }
  int64_t step(const Operand& array, int extent) const;
  /// The positions of the elements that take no part.
  Indices corners(const Operand& array) const;

  /// Keeps the listed positions along the named size, in that order. What pointed at the others
  /// goes too.
  void select(const std::string& name, const Indices& kept);
  /// Keeps the positions for which `unwanted` does not hold; false if that is all of them.
  bool erase(const std::string& name, const std::function<bool(int64_t)>& unwanted);

  /// Drops what takes no part, and makes an input that is missing all ones, with no imaginary part.
  void settle();
  /// Makes it the same mathematics in the subject's precision and layout.
  void fit(const Contract& contract);

  /// The number of stored elements, by which budgets are scaled.
  int64_t work() const;
  /// It has filler, and so runs only on a GPU and on request.
  bool huge() const { return leading > 0; }
  Extents extents() const;

 private:
  const Operation* operation_ = nullptr;
  std::map<std::string, std::shared_ptr<Vector>, std::less<>> arrays_;
};

/// An element of an array of integers.
inline int64_t position(double element) { return static_cast<int64_t>(element); }

/// Of its numbers, as the subject has them.
Scalar type_of(const Operand& array, const Contract& contract);

/// The value of a scalar that the contract does not free.
double usual_value(const Operand& scalar, const Contract& contract);

/// Whether the contract lets a scalar take any value, and a stride leave padding.
bool is_free(const Operand& scalar, const Contract& contract);
bool may_pad(const Operand& stride, const Contract& contract);

}  // namespace warpcheck
