// atom, red and fences.
#include <algorithm>
#include <cmath>

#include "interpreter/instructions/memory_order.hpp"
#include "interpreter/instructions/real_formats.hpp"
#include "interpreter/memory_access.hpp"

namespace warpcheck::sim {
namespace {

/// In the order of their names in `decode_operation`.
enum Operation : u32 {
  plus,
  increment,
  decrement,
  least,
  greatest,
  bit_and,
  bit_or,
  bit_xor,
  swap,
  cas
};

u64 add_reals(Type type, u64 old, u64 value, Space space) {
  if (type.bits == 64) {
    const double sum = from_word<double>(old) + from_word<double>(value);
    if (sum == sum || space != Space::global) return to_word(sum);
    // The adder of global memory passes NaN on as it is, even a signalling one.
    const auto is_nan = [](u64 bits) { return std::isnan(from_word<double>(bits)); };
    return is_nan(value) ? value : is_nan(old) ? old : to_word(sum);
  }
  if (type.is_half()) {
    const Type element = element_of(type);
    u64 sums = 0;
    for (unsigned shift = 0; shift < type.bits; shift += 16) {
      const double sum = sum_for_rounding(decode_real(old >> shift & 0xffff, element),
                                          decode_real(value >> shift & 0xffff, element));
      sums |= encode_half(sum, element) << shift;
    }
    return sums;
  }
  // In single precision it flushes subnormal numbers.
  const auto flushed = [space](u32 bits) {
    return space == Space::global && (bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits;
  };
  const float sum = from_word<float>(flushed(old)) + from_word<float>(flushed(value));
  return sum != sum ? 0x7fffffff : flushed(to_word(sum));
}

u64 apply(const Instruction& i, u64 old, u64 value, u64 replacement, Space space) {
  const auto is_less = [&](u64 a, u64 b) {
    if (!i.type.is_signed()) return a < b;
    return static_cast<s64>(extend(a, i.type)) < static_cast<s64>(extend(b, i.type));
  };
  switch (i.mode) {
    case plus:
      return i.type.is_real() ? add_reals(i.type, old, value, space) : old + value;
    case increment:
      return old >= value ? 0 : old + 1;
    case decrement:
      return old == 0 || old > value ? value : old - 1;
    case least:
      return is_less(value, old) ? value : old;
    case greatest:
      return is_less(old, value) ? value : old;
    case bit_and:
      return old & value;
    case bit_or:
      return old | value;
    case bit_xor:
      return old ^ value;
    case swap:
      return value;
    default:
      return old == value ? replacement : old;
  }
}

/// Gives the shadow of the old value, and updates that of memory.
Shadow update_definedness(Warp& warp, const Instruction& instruction, const Accesses& group,
                          unsigned lane) {
  const unsigned bytes = instruction.access.element_bytes;
  u64 defined = UINT64_MAX;
  if (group.region.defined != nullptr) std::memcpy(&defined, group.defined(lane), bytes);
  const Shadow old{~defined, group.address(lane), warp.location(instruction), Shadow::memory};
  Shadow stored = instruction.mode == swap ? Shadow() : old;
  for (unsigned i = 1; i < instruction.source_count; ++i) {
    const Shadow operand = warp.frame->shadow(instruction.sources[i], lane);
    if (operand.bits != 0) stored = operand;
  }
  // A compare-and-swap on a word may be there to change one byte of it.
  const bool spoils = instruction.mode < bit_and || stored.bits == low_bits(8 * bytes);
  if (stored.bits != 0 && spoils && group.region.space == Space::global) {
    report_undefined(warp, instruction, lane, stored, "enters an atomic operation on global memory",
                     Escapes::yes);
    stored.bits = 0;
  }
  defined = stored.bits != 0 && spoils ? 0 : ~stored.bits;
  // Clearing or setting bits defines them.
  const u64 value = warp.frame->get(instruction.sources[1], lane);
  const u64 sure = ~warp.frame->shadow(instruction.sources[1], lane).bits;
  if (instruction.mode == bit_and) defined |= ~value & sure;
  if (instruction.mode == bit_or) defined |= value & sure;
  if (group.region.defined != nullptr) std::memcpy(group.defined(lane), &defined, bytes);
  return old;
}

Action action_of(u32 operation, Type type) {
  if (operation == cas) return Action::compare_and_swap;
  if (operation == swap) return Action::exchange;
  return operation <= decrement && !type.is_real() ? Action::count : Action::other_update;
}

void read_modify_write(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  Launch& launch = *warp.launch;
  const unsigned bytes = instruction.access.element_bytes;
  const bool returns = instruction.destination_count != 0;
  Accesses group(warp, instruction, lanes, true);
  while (group.next()) {
    Access update = group.event(0, *instruction.access.action);
    update.adds_zero = instruction.mode == plus || instruction.mode == bit_or;
    for (const unsigned lane : Each(group.lanes)) {
      u64 old = 0;
      std::memcpy(&old, group.data(lane), bytes);
      const u64 value = frame.get(instruction.sources[1], lane);
      const u64 result = apply(instruction, old, value, frame.get(instruction.sources[2], lane),
                               group.region.space) &
                         low_bits(instruction.type.bits);
      std::memcpy(group.data(lane), &result, bytes);
      const Shadow shadow = update_definedness(warp, instruction, group, lane);
      update.adds_zero = update.adds_zero && value == 0;
      if (instruction.mode != cas || old == value) {
        update.by.lanes |= lane_bit(lane);
        if (result == old) update.unchanged |= lane_bit(lane);
      }
      if (launch.stale_values && group.region.space == Space::global) {
        launch.stale_values->note_write(group.address(lane), old, result,
                                        launch.checkers.model().block(warp.block->seat),
                                        warp.thread(lane));
      }
      if (!returns) continue;
      frame.set(instruction.destinations[0], lane, old);
      frame.set_shadow(instruction.destinations[0], lane, shadow);
      if (result == old) warp.note_poll(group.address(lane) + (old << 20));
    }
    group.emit(update);
    // A compare-and-swap that fails only reads.
    if (update.by.lanes != group.lanes)
      group.emit(group.event(group.lanes & ~update.by.lanes, Action::load));
  }
  for (const unsigned lane : Each(returns ? group.stray : 0)) {
    frame.set(instruction.destinations[0], lane, 0);
    frame.define(instruction.destinations[0], lane_bit(lane));
  }
}

void fence(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (instruction.access.reaches_host) warp.launch->talks_to_host = true;
  warp.launch->checkers.on(Fence{warp.threads(lanes), instruction.access.order});
}

void decode_operation(Decoder& d) {
  const bool returns = d.opcode() == "atom";
  MemoryAccess access = take_memory_qualifiers(d);
  if (!access.order.is_strong()) access.order.scope = Scope::device;
  access.order.coherent = true;
  const u32 operation =
      d.take_one({"add", "inc", "dec", "min", "max", "and", "or", "xor", "exch", "cas"});
  const Type type = d.take_type();
  d.take("noftz");
  d.take_any({"v2", "v4"});
  if (type.bits < 16 || (type.is_real() && operation != plus)) d.refuse();
  access.element_bytes = type.bits / 8;
  access.action = action_of(operation, type);
  const Operand base = d.address(d.operand(returns), access);
  // Each element of a vector is atomic by itself.
  const auto values = d.items(returns + 1);
  if (returns && d.items(0).size() != values.size()) d.refuse();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Operand value = d.source(values[i], type);
    const Operand replacement = operation == cas ? d.source(returns + 2, type) : value;
    const Operand result = returns ? d.destination(d.items(0)[i], type) : Operand();
    Instruction& instruction =
        d.emit(read_modify_write, Taint::handled, {result}, {base, value, replacement});
    instruction.destination_count = returns;
    instruction.mode = operation;
    instruction.type = type;
    instruction.access = access;
    access.offset += access.element_bytes;
  }
}

void decode_fence(Decoder& d) {
  if (d.take("proxy") || d.take("mbarrier_init")) {
    // There is only one view of memory here, so these have nothing to do.
    d.take_prefixed("");
    return;
  }
  const auto order = d.take_any({"acquire", "release", "acq_rel", "sc"});
  MemoryAccess access{.order = {.acquires = order != 1U, .releases = order != 0U}};
  if (!take_scope(d, access)) d.refuse();
  emit_fence(d, access);
}

}  // namespace

void emit_fence(Decoder& decoder, const MemoryAccess& access) {
  decoder.emit(fence, Taint::handled, {}, {}).access = access;
}

bool decode_atomic(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "atom" || opcode == "red") {
    decode_operation(decoder);
  } else if (opcode == "fence" || opcode == "membar") {
    decode_fence(decoder);
  } else {
    return false;
  }
  return true;
}

}  // namespace warpcheck::sim
