// The wording of what kernels do wrong.
#pragma once

#include <span>
#include <string>

#include "interpreter/launch.hpp"
#include "report/findings.hpp"

namespace warpcheck::sim {

/// What a thread does wrong, and to which memory.
struct Symptom {
  Symptom(std::string text) : what(std::move(text)) {}
  Symptom(std::string text, MemoryPlace place) : what(std::move(text)), memory(std::move(place)) {}

  std::string what;
  std::optional<MemoryPlace> memory;
};

Finding finding_at(const Warp& warp, const Instruction& instruction, unsigned lane, Kind kind,
                   Symptom symptom);

/// Sends one finding of a kind for each line. `what` gives its symptom, and is called only for that
/// one.
template <class What>
[[gnu::noinline]] void report_at(const Warp& warp, const Instruction& instruction, unsigned lane,
                                 Kind kind, What what) {
  if (!is_new(kind, {warp.kernel().id(), warp.location(instruction)})) return;
  send_finding(finding_at(warp, instruction, lane, kind, what()));
}

/// Reports a `cuda-error` and ends the launch.
[[noreturn]] void abort_launch(const Warp& warp, const Instruction& instruction, unsigned lane,
                               const std::string& what, Fault fault = Fault::trap);

/// For any generic address.
MemoryPlace locate(const Warp& warp, Address address);

struct StrayAccess {
  unsigned lane;
  Address address;
  unsigned bytes;
  bool writes;
};

/// Says why the access is not within any region.
void report_stray(Warp& warp, const Instruction& instruction, const StrayAccess& access);
void report_misaligned(Warp& warp, const Instruction& instruction, const StrayAccess& access);
/// Takes what the launch's checkers have found.
void report_conflicts(Launch& launch);
void report_split_barrier(Warp& warp, const Path& one, const Path& other);
/// Says where the threads of a launch that cannot end are.
void report_stall(const Launch& launch, std::span<Block* const> blocks, Kind kind,
                  const std::string& why);
void note_nan(const Warp& warp, const Instruction& instruction, unsigned lane);

}  // namespace warpcheck::sim
