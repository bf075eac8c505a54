// The wording of what kernels do wrong.
#pragma once

#include <span>
#include <string>

#include "interpreter/launch.hpp"
#include "report/findings.hpp"

namespace warpcheck::sim {

/// `what`, followed by the kernel, the line, the block and the thread.
Finding finding_at(const Warp& warp, const Instruction& instruction, unsigned lane,
                   std::string_view finding_kind, const std::string& what);

/// Sends one finding of a kind for each line. `what` is called only for that one.
template <class What>
[[gnu::noinline]] void report_at(const Warp& warp, const Instruction& instruction, unsigned lane,
                                 std::string_view finding_kind, What what) {
  if (!is_new(finding_kind, {warp.kernel().id(), warp.location(instruction)})) return;
  send_finding(finding_at(warp, instruction, lane, finding_kind, what()));
}

/// Reports a `cuda-error` and ends the launch.
[[noreturn]] void abort_launch(const Warp& warp, const Instruction& instruction, unsigned lane,
                               const std::string& what, Fault fault = Fault::trap);

/// "offset 4 of shared array tile (128 bytes)", for any generic address.
std::string describe_address(const Warp& warp, Address address);

struct StrayAccess {
  unsigned lane;
  Address address;
  unsigned bytes;
  bool writes;
};

/// Says why the access is not within any region.
void report_stray(Warp& warp, const Instruction& instruction, const StrayAccess& access);
void report_misaligned(Warp& warp, const Instruction& instruction, const StrayAccess& access);
void report_race(const Warp& warp, const Instruction& instruction, const Race& race,
                 Address address, bool writes, bool same_value);
void report_split_barrier(Warp& warp, const Path& one, const Path& other);
/// Says where the threads of a launch that cannot end are.
void report_stall(const Launch& launch, std::span<Block* const> blocks,
                  std::string_view finding_kind, const std::string& why);
void note_nan(const Warp& warp, const Instruction& instruction, unsigned lane);

}  // namespace warpcheck::sim
