#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/problem.hpp"

namespace warpcheck {

/// A problem, and how the subject is given it.
struct Call {
  ProblemPtr problem;
  Step step = Step::fresh;
  /// By array. One that is not named has the contract's usual kind, and is aligned.
  std::map<std::string, Memory> memory;
  std::map<std::string, int64_t> offsets;
  /// The stream is non-blocking, and still writing the inputs.
  bool busy_stream = false;
  std::optional<Tampering> tampering;
};

/// Calls made one after another in one process. Most cases have one.
using Case = std::vector<Call>;

inline int64_t work(const Case& calls) {
  int64_t sum = 0;
  for (const Call& call : calls) sum += call.problem->work();
  return sum;
}

inline Case fitted(Case calls, const Contract& contract) {
  for (Call& call : calls) call.problem = call.problem->fitted(contract);
  return calls;
}

inline constexpr std::array<std::string_view, 4> step_names = {"fresh", "again", "update", "apply"};

}  // namespace warpcheck
