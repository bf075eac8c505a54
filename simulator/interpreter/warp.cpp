// The interpreter's loop: one warp's turn.
#include "interpreter/warp.hpp"

#include "interpreter/definedness.hpp"
#include "interpreter/diagnosis.hpp"
#include "interpreter/launch.hpp"
#include "report/settings.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::uint64_t instructions_per_turn = 8192;
constexpr unsigned polls_per_turn = 64;
/// A long loop keeps the paths after it waiting, so that they can go on together. Every so many
/// turns they may run all the same, in case the loop waits for them.
constexpr unsigned turns_before_sharing = 8;

bool runs_before(const Path& a, const Path& b) {
  if (a.frame == b.frame) return a.pc < b.pc;
  return a.frame->depth > b.frame->depth;
}

class Turn {
 public:
  explicit Turn(Warp& warp)
      : warp_(warp), launch_(*warp.launch), end_(launch_.executed + instructions_per_turn) {}

  bool take() {
    for (Path& path : warp_.paths) {
      if (path.state == Path::yielded) path.state = Path::ready;
    }
    while (!over_ && pick()) run();
    if (ran_long_) warp_.long_turns = (warp_.long_turns + 1) % turns_before_sharing;
    return yielded_;
  }

 private:
  /// Takes the path that is furthest behind, and notes where it would catch up with another. Lanes
  /// that stay apart run on by themselves, and for some seeds those that are ahead go first.
  bool pick() {
    const bool leaders_first = launch_.lanes_stay_apart && settings().schedule.seed % 2 == 0;
    Path* best = nullptr;
    for (Path& path : warp_.paths) {
      if (path.state != Path::ready) continue;
      if (best == nullptr || runs_before(path, *best) != leaders_first) best = &path;
    }
    if (best == nullptr) return false;
    path_ = *best;
    *best = warp_.paths.back();
    warp_.paths.pop_back();
    warp_.frame = path_.frame;
    code_ = path_.frame->function.code.data();
    next_path_ = code_ + path_.frame->function.code.size();
    if (launch_.lanes_stay_apart) return true;
    for (const Path& path : warp_.paths) {
      if (path.state == Path::ready && path.frame == path_.frame) {
        next_path_ = std::min(next_path_, path.pc);
      }
    }
    return true;
  }

  void run() {
    do {
      const Frame& frame = *path_.frame;
      const LaneMask lanes = path_.lanes;
      const Instruction* pc = path_.pc;
      for (; pc->flow == Flow::next; ++pc) {
        if (frame.tainted) [[unlikely]] {
          run_tracking_definedness(warp_, *pc, lanes);
        } else {
          pc->run(warp_, *pc, lanes);
        }
      }
      launch_.executed += pc - path_.pc + 1;
      path_.pc = pc;
    } while (steer());
  }

  /// Executes an instruction that may move or stop lanes. True if the same path goes on.
  bool steer() {
    switch (path_.pc->flow) {
      case Flow::branch:
        return branch();
      case Flow::table:
        jump_through_table();
        break;
      case Flow::collective:
        if (!reach_collective(warp_, path_)) return false;
        ++path_.pc;
        return true;
      case Flow::barrier:
        reach_barrier(warp_, path_);
        break;
      case Flow::call:
        enter_call(warp_, path_);
        break;
      case Flow::ret:
        return_from_call(warp_, path_);
        break;
      default:
        exit_lanes(warp_, path_);
        settle(warp_);
    }
    return false;
  }

  bool branch() {
    const Instruction& jump = *path_.pc;
    LaneMask taken = path_.lanes;
    if (jump.source_count != 0) {
      require_defined(warp_, jump, jump.sources[0], path_.lanes, "decides a branch");
      taken &= path_.frame->true_lanes(jump.sources[0]);
    }
    if (taken == path_.lanes || taken == 0) {
      move(path_, taken != 0 ? jump.target : jump.otherwise);
      if (path_.state == Path::ready && path_.pc < next_path_ && !over_) return true;
    } else {
      split_off(taken, jump.target);
      move(path_, jump.otherwise);
    }
    place(warp_, path_);
    return false;
  }

  void jump_through_table() {
    const Instruction& jump = *path_.pc;
    const auto& targets = path_.frame->function.jump_tables[jump.mode];
    require_defined(warp_, jump, jump.sources[0], path_.lanes, "decides a branch");
    for (const unsigned lane : Each(path_.lanes)) {
      const std::uint64_t index = path_.frame->get(jump.sources[0], lane);
      if (index >= targets.size()) abort_launch(warp_, jump, lane, "a jump goes nowhere");
      split_off(lane_bit(lane), targets[index]);
    }
  }

  void split_off(LaneMask lanes, std::uint32_t target) {
    Path part = path_;
    part.lanes = lanes;
    path_.lanes &= ~lanes;
    move(part, target);
    place(warp_, part);
  }

  void move(Path& path, std::uint32_t target) {
    const bool goes_back = code_ + target <= path.pc;
    path.pc = code_ + target;
    if (goes_back && (warp_.poll != 0 || launch_.executed >= end_)) [[unlikely]] {
      consider_yielding(path);
    }
  }

  /// A loop whose polls saw just what they saw on its last pass is waiting for another thread.
  void consider_yielding(Path& path) {
    if (const std::uint64_t poll = std::exchange(warp_.poll, 0); poll != 0) {
      if (std::exchange(changes_at_poll_, launch_.changes) != launch_.changes) idle_polls_ = 0;
      if (std::exchange(path.last_poll, poll) == poll || ++idle_polls_ >= polls_per_turn) {
        ++launch_.spins;
        idle_polls_ = 0;
        path.state = Path::yielded;
        yielded_ = true;
        return;
      }
    }
    if (launch_.executed < end_) return;
    yielded_ = ran_long_ = true;
    if (warp_.long_turns == turns_before_sharing - 1) {
      path.state = Path::yielded;
      end_ = launch_.executed + instructions_per_turn;
    } else {
      over_ = true;
    }
  }

  Warp& warp_;
  Launch& launch_;
  std::uint64_t end_;
  Path path_{};
  const Instruction* code_ = nullptr;
  const Instruction* next_path_ = nullptr;
  std::uint64_t changes_at_poll_ = 0;
  unsigned idle_polls_ = 0;
  bool yielded_ = false;
  bool ran_long_ = false;
  bool over_ = false;
};

}  // namespace

void place(Warp& warp, const Path& path) {
  const auto can_run = [](const Path& p) { return p.state <= Path::yielded; };
  if (can_run(path) && warp.launch->lanes_stay_apart) return warp.paths.push_back(path);
  for (Path& other : warp.paths) {
    if (other.pc != path.pc || other.frame != path.frame) continue;
    if (can_run(path) ? can_run(other)
                      : other.state == path.state && other.members == path.members) {
      other.lanes |= path.lanes;
      other.state = std::min(other.state, path.state);
      return;
    }
  }
  warp.paths.push_back(path);
}

bool take_turn(Warp& warp) {
  if (Path& first = warp.paths.front(); first.frame == nullptr) {
    first.frame = warp.kernel().entry().take_frame();
    first.frame->enter(warp.live, nullptr, nullptr);
  }
  return Turn(warp).take();
}

}  // namespace warpcheck::sim
