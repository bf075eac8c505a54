#pragma once

#include <map>
#include <optional>
#include <set>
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
  std::optional<InvalidArgument> invalid_argument;
  /// Vectors that are given a new buffer, though the step would keep theirs.
  std::set<std::string> moved;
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

/// For each call, the earlier one whose buffers it takes over, if any.
inline std::vector<std::optional<std::size_t>> predecessors(const Case& calls) {
  std::vector<std::optional<std::size_t>> found(calls.size());
  std::vector<std::size_t> set_aside;
  for (std::size_t i = 1; i < calls.size(); ++i) {
    if (calls[i].step == Step::fresh) {
      set_aside.clear();
    } else if (calls[i].step == Step::beside) {
      set_aside.push_back(i - 1);
    } else if (calls[i].step != Step::back) {
      found[i] = i - 1;
    } else if (!set_aside.empty()) {
      found[i] = set_aside.back();
      set_aside.pop_back();
    }
  }
  return found;
}

inline constexpr std::array<std::string_view, 6> step_names = {"fresh", "again",  "update",
                                                               "apply", "beside", "back"};

}  // namespace warpcheck
