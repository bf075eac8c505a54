// How undefined values travel through registers.
#pragma once

#include "interpreter/warp.hpp"

namespace warpcheck::sim {

/// Runs an instruction in a frame in which some register is undefined.
void run_tracking_definedness(Warp& warp, const Instruction& instruction, LaneMask lanes);

/// Whether a value leaves its kernel.
enum class Escapes : bool { no, yes };

/// `use` completes "an undefined value ...".
void report_undefined(Warp& warp, const Instruction& instruction, unsigned lane,
                      const Shadow& shadow, std::string_view use, Escapes escapes = Escapes::no);

/// In a case, an undefined value that goes to scratch memory is a finding only if it comes to
/// matter.
void store_undefined(Warp& warp, const Instruction& instruction, unsigned lane,
                     const Shadow& shadow, Allocation& allocation, std::uint64_t offset);

/// Reports the operand if it is undefined, and returns the lanes in which it is.
inline LaneMask require_defined(Warp& warp, const Instruction& instruction, Operand operand,
                                LaneMask lanes, std::string_view use) {
  const LaneMask undefined = warp.frame->undefined_lanes(operand) & lanes;
  if (undefined != 0) [[unlikely]] {
    const unsigned lane = first_lane(undefined);
    report_undefined(warp, instruction, lane, warp.frame->shadow(operand, lane), use);
  }
  return undefined;
}

/// The shadow of something that was computed from such a value.
inline Shadow spoiled(Shadow shadow) {
  shadow.bits = UINT64_MAX;
  shadow.computed = true;
  shadow.otherwise = 0;
  return shadow;
}

}  // namespace warpcheck::sim
