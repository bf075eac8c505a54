// From the arrays that a call has written to the entries that are judged.
#pragma once

#include <variant>

#include "model/operation.hpp"

namespace warpcheck {

/// Each output that the problem uses, given those that are sparse.
std::vector<Output> outputs_of(const Problem& problem, std::vector<Output> sparse);

/// A sparse result with row-major blocks, counted from 0; or what is wrong with its pattern.
/// Unwritten values are kept as they are.
std::variant<BlockMatrix, Finding> read_result(const Problem& problem, const Operand& result,
                                               const Contract& contract, const Outputs& written);

struct Entries {
  Vector values;
  /// Such an entry is NaN, even among integers.
  std::vector<bool> unwritten;
  /// Padding that was written, and nonzeros where a sparse result should have none.
  std::vector<Finding> findings;
  /// False if a pattern is too broken to give any.
  bool readable = true;
};

Entries read_entries(const Problem& problem, const Contract& contract, const Arguments& sent,
                     const std::vector<Output>& outputs, const Outputs& written);

}  // namespace warpcheck
