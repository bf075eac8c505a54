// What is asked of a subject, and whether its outputs meet that.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <warpcheck/reference/solution.hpp>

#include "model/problem.hpp"

namespace warpcheck {

/// The entries of all outputs lie in one list, without padding or filler. This is one output's
/// part.
struct Output {
  const Operand* operand;
  std::size_t first = 0;
  std::size_t count = 0;
  /// Of a sparse result: the blocks that it is expected to have, which are its entries.
  BlockMatrix pattern{};
  /// 2 if its elements are complex. Each is then two entries, and a block twice as wide.
  int64_t width = 1;

  bool is_sparse() const { return operand->kind == OperandKind::result; }
  /// Of the array that holds its entries.
  std::string array() const { return is_sparse() ? operand->field("values") : operand->name; }
};

/// What the contract asks of a subject that is given some input.
struct Expectation {
  enum class Demand { result, refusal, result_or_refusal, nothing };

  Demand demand = Demand::result;
  /// Why the input must be refused, or lies outside the contract.
  std::string reason;
  /// A number that the refusal's message must hold.
  std::optional<int64_t> named_row;
  reference::Solution solution;
  /// An operation lists its sparse results here; the other outputs are added for it.
  std::vector<Output> outputs{};
  /// The independent systems of the problem, and those whose results no bound can judge.
  int64_t systems = 1;
  int64_t unjudged = 0;

  static Expectation outside(std::string why) { return {Demand::nothing, std::move(why)}; }
  /// The contract covers it, but it is not run.
  static Expectation not_judged(std::string why) {
    return {.demand = Demand::nothing, .reason = std::move(why), .unjudged = 1};
  }
  bool is_outside() const { return demand == Demand::nothing; }

  const Output& output_of(std::size_t entry) const;
  /// "y[3]", "y[3].imag" or "result(0, 2)".
  std::string name_of(std::size_t entry) const;
};

struct Comparison {
  /// The entry that is farthest past its bound.
  std::size_t worst = 0;
  /// Its error over its bound.
  long double ratio = 0;
  std::size_t wrong = 0;
};

Comparison compare(const reference::Solution& solution, const Vector& entries);

/// Says which entry is farthest past its bound, if any is past it.
std::optional<std::string> entry_mismatch(const Contract& contract, const Expectation& expected,
                                          const Vector& entries);

/// Whether the bounds of these `count` entries are infinite, or as large as the answer itself, so
/// that zeros might meet them. An answer that is zero, or underflows, needs only finite bounds.
bool is_unjudged(const reference::Solution& solution, int64_t first, int64_t count,
                 const Contract& contract);

inline constexpr const char* why_unjudged =
    "too ill-conditioned, or too near overflow, to be judged in this precision";

}  // namespace warpcheck
