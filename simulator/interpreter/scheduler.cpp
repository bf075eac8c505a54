// Which blocks run, and when a launch has stopped making progress. Nothing here looks at a clock,
// so the verdict does not depend on the machine.
#include <algorithm>
#include <cfenv>

#include "interpreter/busy.hpp"
#include "interpreter/diagnosis.hpp"
#include "interpreter/fingerprint.hpp"
#include "interpreter/launch.hpp"
#include "interpreter/mixed.hpp"
#include "report/library_call.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

/// With no budget set, a launch may run this long without any block coming to its end.
constexpr std::uint64_t default_budget = 400'000'000;
/// In a case the budget is for each block, so that a huge grid passes. This ends a host's loop.
constexpr std::uint64_t budgets_per_case = 50;
/// Rounds with no change to memory before the launch gives way to the host and other streams.
constexpr std::uint64_t rounds_before_pause = 8;
/// More blocks start after this many rounds even if memory changes, since a wait may count its
/// tries.
constexpr std::uint64_t rounds_before_more_blocks = 2048;

/// The program may have changed the rounding mode, or be flushing subnormal numbers to zero.
class KernelEnvironment {
 public:
  KernelEnvironment() {
    std::fegetenv(&program_);
    std::fesetenv(FE_DFL_ENV);
  }
  KernelEnvironment(const KernelEnvironment&) = delete;
  KernelEnvironment& operator=(const KernelEnvironment&) = delete;
  ~KernelEnvironment() { std::fesetenv(&program_); }

 private:
  std::fenv_t program_{};
};

}  // namespace

bool Launch::run(bool may_pause) {
  const Busy busy;
  const KernelEnvironment environment;
  refresh_regions();
  try {
    if (!schedule(may_pause)) return false;
  } catch (const Abort& abort) {
    fault = abort.fault;
  }
  checkers.on(LaunchExit{});
  report_conflicts(*this);
  return true;
}

bool Launch::schedule(bool may_pause) {
  std::uint64_t still_rounds = 0;
  std::uint64_t rounds_since_finish = 0;
  while (finished_ < shape.blocks()) {
    if (resident_.empty()) admit(1);
    const auto before = std::array{changes, finished_, spins, executed};
    const bool some_yielded = run_round();
    const bool finished_some = finished_ != before[1];
    still_rounds = finished_some || changes != before[0] ? 0 : still_rounds + 1;
    rounds_since_finish = finished_some ? 0 : rounds_since_finish + 1;
    if (executed == before[3]) {
      give_up(Kind::bad_sync, "deadlock: every live thread waits for one that will never come");
    }

    const bool spun = spins != before[2];
    const bool wants_more_blocks =
        (spun && still_rounds >= 2) ||
        (some_yielded && rounds_since_finish >= rounds_before_more_blocks);
    if (still_rounds >= rounds_before_pause || rounds_since_finish >= rounds_before_more_blocks) {
      learn_capacity();
    }
    if (wants_more_blocks && admit(resident_.size() / 2 + 1)) {
      still_rounds = rounds_since_finish = 0;
    } else if (may_pause && spun && still_rounds >= rounds_before_pause) {
      return false;
    } else if (repeats_itself(still_rounds)) {
      if (may_pause && started_ == shape.blocks()) return false;
      if (!admit(resident_.size() / 2 + 1)) {
        give_up(Kind::hang, "every live thread spins or waits, and memory no longer changes");
      }
      still_rounds = 0;
    }
  }
  return true;
}

/// Gives each resident warp a turn. True if any stopped that could have gone on.
bool Launch::run_round() {
  bool some_yielded = false;
  const std::uint64_t seed = settings().schedule.seed;
  for (auto& block : resident_) {
    const unsigned warps = block->warps.size();
    const std::uint64_t draw = seed == 0 ? 0 : mixed(mixed(seed) + block->number) >> 8;
    unsigned index = draw / 2 % warps;
    for (unsigned turn = 0; turn < warps; ++turn) {
      Warp& warp = block->warps[index];
      if (warp.live != 0 && !warp.arrived) some_yielded = take_turn(warp) || some_yielded;
      index += draw % 2 == 0 ? 1 : warps - 1;
      if (index >= warps) index -= warps;
    }
    check_budget();
    bound_history();
    if (block->live_warps != 0) continue;
    block->bulk_copies.finish(block->warps.front());
    checkers.on(BlockExit{block->seat});
    report_conflicts(*this);
    ++finished_;
    executed_at_last_finish_ = executed;
    spare_.push_back(std::move(block));
  }
  std::erase(resident_, nullptr);
  return some_yielded;
}

void Launch::check_budget() {
  // A model's kernels always end, and are slow for the sake of being plain.
  if (LibraryCall::current() != nullptr) return;
  Settings& asked = settings();
  asked.instructions_in_case += executed - std::exchange(executed_in_case_, executed);
  if (!asked.instruction_budget) {
    if (executed - executed_at_last_finish_ <= default_budget) return;
    give_up(Kind::hang, text("no block came to its end in ", default_budget,
                             " warp instructions (if the kernel is merely long, set "
                             "WARPCHECK_INSTRUCTION_BUDGET)"));
  }
  const std::uint64_t budget = *asked.instruction_budget;
  if (executed - (asked.runs_cases ? executed_at_last_finish_ : 0) > budget) {
    give_up(Kind::hang, text("the budget of ", budget, " warp instructions ran out"));
  }
  if (asked.runs_cases && asked.instructions_in_case / budgets_per_case > budget) {
    give_up(Kind::hang, text("the case's launches have used ", budgets_per_case,
                             " times the budget of ", budget, " warp instructions"));
  }
}

// The schedule is deterministic, so a state that comes again with memory unchanged will come for
// ever. Brent's method finds that: remember the state at each power of two, and compare after it.
bool Launch::repeats_itself(std::uint64_t still_rounds) {
  constexpr std::uint64_t first_look = 32;
  constexpr std::uint64_t longest_period = 256;
  const std::uint64_t since = still_rounds - std::bit_floor(still_rounds);
  if (still_rounds < first_look || since > longest_period) return false;
  if (since == 0) remembered_state_.clear();
  std::size_t position = 0;
  for (const auto& block : resident_) {
    for (const Warp& warp : block->warps) {
      if (since == 0) remembered_state_.push_back(fingerprint(warp));
      if (since != 0 && remembered_state_[position++] != fingerprint(warp)) return false;
    }
  }
  return since != 0;
}

void Launch::give_up(Kind kind, const std::string& why) {
  std::vector<Block*> blocks;
  for (const auto& block : resident_) {
    if (block) blocks.push_back(block.get());
  }
  const std::uint64_t unstarted = shape.blocks() - started_;
  const bool card_is_full = unstarted != 0 && blocks.size() == most_resident_;
  report_stall(*this, blocks, kind,
               card_is_full ? text(why, "; ", count_of(unstarted, "block"), " cannot start, as ",
                                   most_resident_, " fill the card")
                            : why);
  throw Abort{Fault::timeout};
}

}  // namespace warpcheck::sim
