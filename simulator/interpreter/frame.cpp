#include "interpreter/frame.hpp"

#include <algorithm>

namespace warpcheck::sim {
namespace {

constexpr std::size_t most_idle_frames = 64;

LaneMemory lane_memory(std::uint64_t bytes) {
  const std::vector<std::uint8_t> zeros(bytes * warp_size);
  return {bytes, zeros, zeros};
}

}  // namespace

Frame::Frame(Function& of)
    : function(of),
      slots(of.slot_count),
      undefined(of.slot_count),
      variables(lane_memory(of.variable_bytes)),
      parameters(lane_memory(of.parameter_bytes)) {
  for (const auto& [operand, value] : of.constants) {
    for (unsigned lane = 0; lane < warp_size; ++lane) set(operand, lane, value);
  }
}

void Frame::enter(LaneMask entering, Frame* from, const Instruction* by) {
  lanes = entering;
  caller = from;
  call = by;
  depth = from != nullptr ? from->depth + 1 : 0;
  user_call = from != nullptr && by->in_library ? from->user_call : by;
  if (tainted) std::fill(undefined.begin(), undefined.end(), 0);
  tainted = false;
  for (LaneMemory* const memory : {&variables, &parameters}) {
    std::fill(memory->data.begin(), memory->data.end(), 0);
    std::fill(memory->defined.begin(), memory->defined.end(), 0);
  }
  for (const Operand operand : function.unset) {
    for (const unsigned lane : Each(entering)) {
      set(operand, lane, 0);
      set_shadow(operand, lane, {.bits = UINT64_MAX});
    }
  }
}

void Frame::set_shadow(Operand operand, unsigned lane, Shadow shadow) {
  shadow.bits &= UINT64_MAX >> (64 - operand.bits);
  if (shadow.bits == 0) return define(operand, lane_bit(lane));
  tainted = true;
  shadows.resize(slots.size());
  if (!shadows[operand.slot]) shadows[operand.slot] = std::make_unique<PerLane<Shadow>>();
  (*shadows[operand.slot])[lane] = shadow;
  undefined[operand.slot] |= lane_bit(lane);
}

Frame* Function::take_frame() {
  if (spare_frames.empty()) return frames.emplace_back(std::make_unique<Frame>(*this)).get();
  Frame* const frame = spare_frames.back();
  spare_frames.pop_back();
  return frame;
}

void Function::trim_frames() {
  if (frames.size() > most_idle_frames) frames.resize(most_idle_frames);
  if (spare_frames.size() == frames.size() && frames.size() < most_idle_frames) return;
  spare_frames.clear();
  for (const auto& frame : frames) spare_frames.push_back(frame.get());
}

}  // namespace warpcheck::sim
