// What a program that runs case after case tells the simulator. It finds the entry point with
// dlsym, and so never links the simulator.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpcheck::protocol {

/// The order of events in a kernel. Each flag lets the simulator do something that a GPU may do.
struct Schedule {
  std::uint64_t seed = 1;
  /// Blocks that could be resident together start in any order.
  bool shuffled_blocks = false;
  /// Lanes that a branch has parted stay apart until they synchronize.
  bool divergent_lanes = false;
  /// A volatile or relaxed load gets an older value, where no order rules that out.
  bool stale_loads = false;

  bool takes_liberties() const { return shuffled_blocks || divergent_lanes || stale_loads; }
};

struct CaseSettings {
  /// It is a hang when this many warp instructions pass with no block ending, or when all launches
  /// of the case together execute 50 times as many.
  std::uint64_t instruction_budget;
  Schedule schedule;
};

struct Control {
  /// Forgets which findings were sent, so that the next case reports its own, and its first NaN.
  void (*begin_case)(const CaseSettings* settings);
  /// Gives findings a name for the memory at `first`. If the range is only a part of its
  /// allocation, the rest is out of bounds from now on. A null name undoes both.
  void (*name_memory)(const void* first, std::size_t bytes, const char* name);
  /// Whether a kernel is being simulated right now. Any thread may ask.
  bool (*in_kernel)();
  /// Makes a finding now, rather than at exit, of each failed launch whose error nobody has read.
  void (*report_failed_launches)();
  /// The program has let go of all that it holds for the cases so far.
  void (*end_case)();
};

/// The symbol of an `extern "C" const Control* ()` function.
inline constexpr const char* control_symbol = "warpcheck_simulator_control";

}  // namespace warpcheck::protocol
