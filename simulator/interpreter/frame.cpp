#include "interpreter/frame.hpp"

#include <algorithm>

#include "interpreter/mixed.hpp"
#include "interpreter/windows.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::size_t most_idle_frames = 64;

std::uint64_t random_number() {
  static std::uint64_t drawn = 0;
  return mixed(mixed(++drawn));
}

LaneMemory lane_memory(std::uint64_t bytes) {
  const std::vector<std::uint8_t> zeros(bytes * warp_size);
  return {bytes, zeros, zeros};
}

}  // namespace

void LaneMemory::forget(std::uint64_t offset, std::uint64_t bytes) {
  auto first = stored.lower_bound(offset);
  if (first != stored.begin()) {
    const auto& [start, before] = *std::prev(first);
    if (start + before.bytes > offset) --first;
  }
  stored.erase(first, stored.lower_bound(offset + bytes));
}

Frame::Frame(Function& of)
    : function(of),
      slots(of.slot_count),
      undefined(of.slot_count),
      never_set(of.slot_count),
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

  if (tainted) std::fill(undefined.begin(), undefined.end(), 0);
  tainted = false;
  for (LaneMemory* const memory : {&variables, &parameters}) {
    if (memory->bytes_per_lane == 0) continue;
    std::fill(memory->data.begin(), memory->data.end(), 0);
    std::fill(memory->defined.begin(), memory->defined.end(), 0);
    memory->stored.clear();
  }
  if (!function.unset.empty()) serial = random_number();
}

Shadow Frame::unset_shadow(Operand operand, unsigned lane) const {
  return {.bits = operand.mask(),
          .otherwise = mixed(mixed(serial + std::uint64_t{operand.slot} * warp_size + lane))};
}

Uses Frame::uses_of(const Instruction& instruction) const {
  Uses uses = instruction.uses;
  for (const Frame* frame = this; (uses & use::returned) != 0; frame = frame->caller) {
    uses &= ~use::returned;
    if (frame->call != nullptr) uses |= frame->call->uses;
  }
  return uses;
}

bool Frame::guards(const Instruction& instruction) const {
  return instruction.is_guarded || (call != nullptr && caller->guards(*call));
}

void Frame::set_shadow(Operand operand, unsigned lane, Shadow shadow) {
  shadow.bits &= operand.mask();
  if (shadow.bits == 0) return define(operand, lane_bit(lane));
  if (shadow.otherwise == 0) shadow.otherwise = random_number();
  tainted = true;
  shadows.resize(slots.size());
  if (!shadows[operand.slot]) shadows[operand.slot] = std::make_unique<PerLane<Shadow>>();
  (*shadows[operand.slot])[lane] = shadow;
  undefined[operand.slot] |= lane_bit(lane);
  never_set[operand.slot] &= ~lane_bit(lane);
}

std::optional<LocalPlace> find_local(Frame* frame, Address address) {
  const Address base = region_of(address) * region_spacing;
  const std::uint64_t region = base % local_variable_spacing / region_spacing;
  if (region == 0 || (region - 1) / 2 > frame->depth) return std::nullopt;
  while (frame->depth != (region - 1) / 2) frame = frame->caller;
  const bool is_parameter = region % 2 == 0;
  const Function& function = frame->function;
  Slice reach{0, is_parameter ? function.parameter_bytes : function.variable_bytes};
  if (const std::uint64_t number = base / local_variable_spacing; number != 0) {
    const std::vector<std::uint64_t>& starts = function.variable_starts;
    if (is_parameter || number > starts.size()) return std::nullopt;
    const std::uint64_t end = number < starts.size() ? starts[number] : reach.bytes;
    reach = {starts[number - 1], end - starts[number - 1]};
  }
  return LocalPlace{frame, is_parameter, base, reach};
}

std::vector<std::uint32_t> Function::targets_of(const Instruction& last) const {
  if (last.flow == Flow::branch) return {last.target, last.otherwise};
  if (last.flow == Flow::table) return jump_tables[last.mode];
  return {};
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
