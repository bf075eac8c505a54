#include "interpreter/loop_bounds.hpp"

#include <algorithm>

namespace warpcheck::sim {
namespace {

bool reads_any(const Instruction& instruction, const Registers& registers) {
  return std::ranges::any_of(instruction.used_sources(),
                             [&](Operand source) { return registers.contains(source.slot); });
}

/// What one round of the loop computes from a register, with no access to memory.
Registers computed_from(std::uint32_t origin, std::span<const Instruction> code) {
  Registers computed;
  for (const Instruction& instruction : code) {
    const bool follows = !instruction.access.action &&
                         (reads_any(instruction, {origin}) || reads_any(instruction, computed));
    for (const Operand result : instruction.used_destinations()) {
      if (follows) computed.insert(result.slot);
    }
  }
  return computed;
}

}  // namespace

Registers bounds_of_loop(std::span<const Instruction> code) {
  Registers read;
  Registers stepped;
  Registers counters;
  for (const Instruction& instruction : code) {
    for (const Operand source : instruction.used_sources()) read.insert(source.slot);
    for (const Operand result : instruction.used_destinations()) {
      if (!read.contains(result.slot)) continue;
      Registers computed = computed_from(result.slot, code);
      if (!computed.contains(result.slot)) continue;
      stepped.insert(result.slot);
      counters.merge(computed);
    }
  }

  Registers bounds;
  for (const Instruction& instruction : code) {
    if (!instruction.compares_size || !reads_any(instruction, counters)) continue;
    // A counter that moves on only when the comparison says so is waiting.
    const Registers decided = computed_from(instruction.destinations[0].slot, code);
    if (std::ranges::find_first_of(stepped, decided) != stepped.end()) continue;
    for (const Operand source : instruction.used_sources()) bounds.insert(source.slot);
  }
  return bounds;
}

}  // namespace warpcheck::sim
