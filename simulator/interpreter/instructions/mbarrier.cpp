// Barriers that live in shared memory, as cuda::barrier and cuda::pipeline use them.
#include "interpreter/instructions/mbarrier.hpp"

#include "interpreter/instructions/lanewise.hpp"
#include "interpreter/instructions/memory_order.hpp"
#include "interpreter/memory_access.hpp"

namespace warpcheck::sim {
namespace {

/// The layout is ours: PTX calls the object opaque.
struct State {
  u64 expected : 21;
  u64 pending : 21;
  u64 bytes_under_way : 21;
  u64 phase : 1;
};

/// Calls `update` with each lane's barrier, and stores what it leaves unless the action is a load.
/// `update` also completes the event.
template <class Update>
void for_each_barrier(Warp& warp, const Instruction& instruction, LaneMask lanes, Action action,
                      Update update) {
  const bool writes = action != Action::load;
  for (Accesses group(warp, instruction, lanes, writes); group.next();) {
    for (const unsigned lane : Each(group.lanes)) {
      State state{};
      std::memcpy(&state, group.data(lane), sizeof state);
      u8* const defined = group.region.defined != nullptr ? group.defined(lane) : nullptr;
      if (defined != nullptr && *defined == 0 && action != Action::store) {
        const Shadow shadow{1, group.address(lane), warp.location(instruction), Shadow::memory};
        report_undefined(warp, instruction, lane, shadow, "is used as a barrier");
      }
      Access access = group.event(lane_bit(lane), action);
      access.uses = 0;
      update(lane, group.address(lane), state, access);
      if (writes) std::memcpy(group.data(lane), &state, sizeof state);
      if (writes && defined != nullptr) std::memset(defined, 0xff, sizeof state);
      group.emit(access);
    }
  }
}

void initialize(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const auto reset = [&](unsigned lane, Address /*barrier*/, State& state, Access& /*access*/) {
    state = {};
    state.expected = state.pending = warp.frame->get(instruction.sources[1], lane);
  };
  for_each_barrier(warp, instruction, lanes, Action::store, reset);
}

void change_state(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  const auto change = [&](unsigned lane, Address barrier, State& state, Access& access) {
    const auto amount = [&](unsigned i) { return frame.get(instruction.sources[i], lane); };
    frame.set(instruction.destinations[0], lane, std::bit_cast<u64>(state));
    state.pending -= amount(1);
    if (instruction.mode != 0) state.expected -= amount(1);
    state.bytes_under_way += amount(2) - amount(3);
    access.order.releases = true;
    if (state.pending != 0 || state.bytes_under_way != 0) return;
    state.phase ^= 1;
    state.pending = state.expected;
    warp.block->bulk_copies.end_phase(barrier);
  };
  for_each_barrier(warp, instruction, lanes, Action::other_update, change);
  frame.define(instruction.destinations[0], lanes);
}

/// `mode` is 1 if the second source is the parity of a phase, and 0 if it is a token.
void test(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  const auto look = [&](unsigned lane, Address barrier, State& state, Access& access) {
    const u64 awaited = frame.get(instruction.sources[1], lane);
    const u64 phase = instruction.mode != 0 ? awaited & 1 : std::bit_cast<State>(awaited).phase;
    const bool has_passed = phase != state.phase;
    frame.set(instruction.destinations[0], lane, has_passed);
    access.uses = use::matters | use::tested | use::polled;
    access.order.acquires = has_passed;
    has_passed ? warp.block->bulk_copies.pass_barrier(warp, barrier) : warp.note_poll(barrier);
  };
  for_each_barrier(warp, instruction, lanes, Action::load, look);
  frame.define(instruction.destinations[0], lanes);
}

u64 count_pending(const Instruction& /*i*/, const Values& v) {
  return std::bit_cast<State>(v[0]).pending;
}

MemoryAccess barrier_access(Space space) {
  return {.space = space, .element_bytes = sizeof(State), .order = {.scope = Scope::block}};
}

}  // namespace

void emit_mbarrier_change(Decoder& decoder, const ptx::Operand& address, Space space,
                          const MbarrierChange& change) {
  MemoryAccess access = barrier_access(space);
  const Operand base = decoder.address(address, access);
  const Operand zero = decoder.constant(0, 32);
  const Operand token = decoder.temporary(64);
  Instruction& changing =
      decoder.emit(change_state, Taint::handled, {token},
                   {base, change.arrivals.value_or(zero), change.expects.value_or(zero),
                    change.completes.value_or(zero)});
  changing.access = access;
  changing.mode = change.drops;

  if (change.token) emit_move(decoder, *change.token, token);
}

bool decode_mbarrier(Decoder& decoder) {
  Decoder& d = decoder;
  if (d.opcode() != "mbarrier") return false;
  MemoryAccess access = barrier_access(take_memory_qualifiers(d).space);
  d.take_type();
  if (d.take("init")) {
    access.order = {};
    const Operand base = d.address(d.operand(0), access);
    d.emit(initialize, Taint::handled, {}, {base, d.source(1, b32)}).access = access;
  } else if (const auto drops = d.take_any({"arrive", "arrive_drop"})) {
    d.take("noComplete");
    MbarrierChange change{
        .arrivals = d.constant(1, 32), .drops = *drops != 0, .token = d.destination(0, b64)};
    if (d.operand_count() > 2)
      (d.take("expect_tx") ? change.expects : change.arrivals) = d.source(2, b32);
    emit_mbarrier_change(d, d.operand(1), access.space, change);
  } else if (d.take("expect_tx")) {
    emit_mbarrier_change(d, d.operand(0), access.space, {.expects = d.source(1, b32)});
  } else if (d.take("complete_tx")) {
    emit_mbarrier_change(d, d.operand(0), access.space, {.completes = d.source(1, b32)});
  } else if (d.take_any({"test_wait", "try_wait"})) {
    const bool by_parity = d.take("parity");
    const Operand base = d.address(d.operand(1), access);
    Instruction& testing = d.emit(test, Taint::handled, {d.destination(0, pred)},
                                  {base, d.source(2, by_parity ? b32 : b64)});
    testing.access = access;
    testing.mode = by_parity;
  } else if (d.take("pending_count")) {
    d.emit_scalar(count_pending, Taint::mix, d.destination(0, b32), {d.source(1, b64)});
  } else {
    d.take_one({"inval"});
  }
  return true;
}

}  // namespace warpcheck::sim
