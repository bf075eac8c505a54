#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <warpcheck/protocol/control.hpp>

#include "model/problem.hpp"

namespace warpcheck {

/// Multiprocessors of the simulated cards. On the small one, a grid that is sized by the card is
/// quick, and its loops go round more than once. The large one overflows tables and products.
inline constexpr int64_t small_card = 4;
inline constexpr int64_t large_card = 132;

/// A member of the schedule that lets the simulator do what a GPU may do.
struct Liberty {
  /// In case files.
  const char* name;
  bool protocol::Schedule::* taken;
  const char* description;
};

inline constexpr std::array<Liberty, 3> liberties = {{
    {"shuffled_blocks", &protocol::Schedule::shuffled_blocks, "blocks start out of order"},
    {"divergent_lanes", &protocol::Schedule::divergent_lanes,
     "lanes that a branch has parted stay apart until they synchronize"},
    {"stale_loads", &protocol::Schedule::stale_loads,
     "a volatile or relaxed load gets a stale value where no fence rules it out"},
}};

/// One argument made invalid after the problem is laid out: a size, an element of an index array
/// or, with no value, a whole array made null.
struct InvalidArgument {
  std::string argument;
  std::optional<int64_t> value;
  std::optional<int64_t> index;

  /// The feature by which a subject promises to refuse it.
  const char* promise() const {
    return !value  ? "refuses_null_pointers"
           : index ? "refuses_invalid_pattern"
                   : "refuses_invalid_sizes";
  }

  bool operator==(const InvalidArgument&) const = default;
};

/// A problem, and how the subject is given it.
struct Call {
  Problem problem;
  Step step = Step::fresh;
  /// By array. One that is not named has the contract's usual kind, and is aligned.
  std::map<std::string, Memory> memory;
  std::map<std::string, int64_t> offsets;
  /// The stream is non-blocking, and still writing the inputs.
  bool busy_stream = false;
  std::optional<InvalidArgument> invalid_argument;
  /// Vectors that are given a new buffer, though the step would keep theirs.
  std::set<std::string> moved;
  /// These are the simulator's. A case runs on the card of its last call.
  int64_t multiprocessors = small_card;
  protocol::Schedule schedule;
  /// An array with no elements is null.
  bool null_when_empty = false;
  /// Nothing waits for the call before it. It has the same matrix, and vectors of its own.
  bool no_wait = false;
  /// An object is set up or updated, and not applied.
  bool no_apply = false;
};

/// Calls made one after another in one process. Most cases have one.
using Case = std::vector<Call>;

inline int64_t work(const Case& calls) {
  int64_t sum = 0;
  for (const Call& call : calls) sum += call.problem.work();
  return sum;
}

inline bool is_huge(const Case& calls) {
  return std::ranges::any_of(calls, [](const Call& call) { return call.problem.huge(); });
}

inline Case fitted(Case calls, const Contract& contract) {
  for (Call& call : calls) {
    call.problem.fit(contract);
    if (contract.has("non_null_arrays")) call.null_when_empty = false;
  }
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
