// Instructions in which the lanes of a warp meet. The first source is the mask of lanes, and the
// second the value that each lane brings.
#include <algorithm>

#include "interpreter/definedness.hpp"
#include "interpreter/instructions/lanewise.hpp"
#include "interpreter/launch.hpp"

namespace warpcheck::sim {
namespace {

using LaneGroups = std::span<const LaneGroup>;

void meet(Warp& warp, LaneMask lanes, bool is_barrier = false) {
  warp.launch->checkers.on(WarpExchange{warp.threads(lanes), lanes == warp.live, is_barrier});
}

/// What the lanes brought, read before any of them writes its result.
class LaneValues {
 public:
  LaneValues(Warp& warp, LaneGroups groups, LaneMask all) {
    meet(warp, all);
    for (const auto& [instruction, frame, lanes] : groups) {
      const Operand source = instruction->sources[1];
      if (groups.size() == 1 && !source.is_wide()) {
        std::copy_n(frame->values<u32>(source), warp_size, values.begin());
      } else {
        for (const unsigned lane : Each(lanes)) values[lane] = frame->get(source, lane);
      }
      undefined |= frame->undefined_lanes(source) & lanes;
      for (const unsigned lane : Each(undefined & lanes)) {
        if (!shadows_) shadows_.emplace();
        (*shadows_)[lane] = frame->shadow(source, lane);
      }
    }
  }

  const Shadow& shadow(unsigned lane) const { return (*shadows_)[lane]; }
  /// That of a result to which every lane contributes.
  Shadow common_shadow() const {
    return undefined != 0 ? spoiled(shadow(first_lane(undefined))) : Shadow();
  }

  PerLane<u64> values{};
  LaneMask undefined = 0;

 private:
  std::optional<PerLane<Shadow>> shadows_;
};

template <class Result>
void give(LaneGroups groups, unsigned index, const Shadow& shadow, Result result) {
  for (const auto& [instruction, frame, lanes] : groups) {
    if (index >= instruction->destination_count) continue;
    const Operand to = instruction->destinations[index];
    PerLane<u32> results;
    for (unsigned lane = 0; lane < warp_size; ++lane) results[lane] = result(lane);
    write_lanes(frame->template values<u32>(to), results.data(), lanes);
    frame->define(to, lanes);
    for (const unsigned lane : Each(shadow.bits != 0 ? lanes : 0))
      frame->set_shadow(to, lane, shadow);
  }
}

enum Shuffle : u32 { up, down, butterfly, indexed };

/// The lane to read from, and whether it is within the caller's segment.
std::pair<u32, u32> shuffle_source(u32 mode, int lane, u32 distance, u32 control) {
  const int by = distance % warp_size;
  const int segment = control >> 8 & 31;
  const int limit = (lane & segment) | (control & 31 & ~segment);
  int source = (lane & segment) | (by & ~segment);
  if (mode != indexed) source = mode == up ? lane - by : mode == down ? lane + by : lane ^ by;
  const bool in_range = mode == up ? source >= limit : source <= limit;
  return {in_range ? source : lane, in_range};
}

Shadow from_idle_lane(const Warp& warp, const Instruction& instruction, unsigned lane) {
  return {UINT64_MAX, lane, warp.location(instruction), Shadow::idle_lane, true};
}

/// The common case: the lanes came together, and their values are defined.
template <Shuffle mode>
void shuffle_defined(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  const u32* const values = frame.values<u32>(instruction.sources[1]);
  const u32* const distances = frame.values<u32>(instruction.sources[2]);
  const u32* const controls = frame.values<u32>(instruction.sources[3]);
  alignas(32) u32 results[warp_size];
  alignas(32) u32 sources[warp_size];
  alignas(32) u32 in_range[warp_size];
  LaneMask starved = 0;
  for (unsigned l = 0; l < warp_size; ++l) {
    const auto [source, valid] =
        shuffle_source(mode, static_cast<int>(l), distances[l], controls[l]);
    sources[l] = source;
    in_range[l] = valid;
    starved |= ((lanes >> source & 1) - 1) & lane_bits<u32>[l];
  }
  for (unsigned l = 0; l < warp_size; ++l) results[l] = values[sources[l]];
  for (const unsigned lane : Each(starved & lanes)) results[lane] = 0;
  for (unsigned i = 0; i < instruction.destination_count; ++i) {
    write_lanes(frame.values<u32>(instruction.destinations[i]), i == 0 ? results : in_range, lanes);
    frame.define(instruction.destinations[i], lanes);
  }
  for (const unsigned lane : Each(starved & lanes)) {
    frame.set_shadow(instruction.destinations[0], lane,
                     from_idle_lane(warp, instruction, sources[lane]));
  }
}

void shuffle(Warp& warp, LaneGroups groups, LaneMask all) {
  const Instruction& first = *groups[0].instruction;
  warp.frame = groups[0].frame;
  const LaneMask undefined =
      warp.frame->undefined_lanes(first.sources[1]) | warp.frame->undefined_lanes(first.sources[2]);
  if (groups.size() == 1 && (undefined & all) == 0) {
    meet(warp, all);
    return first.inner(warp, first, all);
  }
  const LaneValues inputs(warp, groups, all);
  for (const auto& [instruction, frame, lanes] : groups) {
    warp.frame = frame;
    const Operand to = instruction->destinations[0];
    const u32* const distances = frame->values<u32>(instruction->sources[2]);
    const u32* const controls = frame->values<u32>(instruction->sources[3]);
    const LaneMask lost = frame->undefined_lanes(instruction->sources[2]);
    const LaneMask sound = all & ~inputs.undefined;
    for (const unsigned lane : Each(lanes)) {
      const auto [source, in_range] = shuffle_source(instruction->mode, static_cast<int>(lane),
                                                     distances[lane], controls[lane]);
      if (has_lane(sound, source) && !has_lane(lost, lane)) [[likely]] {
        frame->define(to, lane_bit(lane));
      } else if (has_lane(lost, lane)) {
        frame->set_shadow(to, lane, spoiled(frame->shadow(instruction->sources[2], lane)));
      } else {
        frame->set_shadow(to, lane,
                          has_lane(all, source) ? inputs.shadow(source)
                                                : from_idle_lane(warp, *instruction, source));
      }
      frame->values<u32>(to)[lane] = has_lane(all, source) ? inputs.values[source] : 0;
      if (instruction->destination_count == 1) continue;
      frame->values<u32>(instruction->destinations[1])[lane] = in_range;
    }
    if (instruction->destination_count == 2) frame->define(instruction->destinations[1], lanes);
  }
}

enum Vote : u32 { all_true, any_true, uniform, ballot };

void vote(Warp& warp, LaneGroups groups, LaneMask all) {
  const LaneValues inputs(warp, groups, all);
  LaneMask ayes = 0;
  for (unsigned l = 0; l < warp_size; ++l) {
    ayes |= -static_cast<u32>(inputs.values[l] & 1) & lane_bits<u32>[l] & all;
  }
  const bool sure_aye = (ayes & ~inputs.undefined) != 0;
  const bool sure_no = (all & ~ayes & ~inputs.undefined) != 0;
  const u32 mode = groups[0].instruction->mode;
  const u32 results[] = {ayes == all, ayes != 0, ayes == all || ayes == 0, ayes};
  const bool settled[] = {sure_no, sure_aye, sure_aye && sure_no, false};
  Shadow shadow = settled[mode] ? Shadow() : inputs.common_shadow();
  if (mode == ballot) shadow.bits &= inputs.undefined;
  give(groups, 0, shadow, [&](unsigned /*lane*/) { return results[mode]; });
}

void match(Warp& warp, LaneGroups groups, LaneMask all) {
  const LaneValues inputs(warp, groups, all);
  const auto peers = [&](unsigned lane) {
    LaneMask same = 0;
    for (const unsigned other : Each(all)) {
      if (inputs.values[other] == inputs.values[lane]) same |= lane_bit(other);
    }
    return same;
  };
  const Shadow shadow = inputs.common_shadow();
  if (groups[0].instruction->mode == any_true) return give(groups, 0, shadow, peers);
  const bool alike = peers(first_lane(all)) == all;
  give(groups, 0, shadow, [&](unsigned /*lane*/) { return alike ? all : 0; });
  give(groups, 1, shadow, [&](unsigned /*lane*/) { return alike; });
}

void reduce(Warp& warp, LaneGroups groups, LaneMask all) {
  const LaneValues inputs(warp, groups, all);
  const Instruction& instruction = *groups[0].instruction;
  const auto value = [&](unsigned lane) -> s64 {
    return extend(inputs.values[lane], instruction.type);
  };
  s64 total = value(first_lane(all));
  for (const unsigned lane : Each(all & (all - 1))) {
    const s64 next = value(lane);
    total = std::array{total + next, std::min(total, next), std::max(total, next),
                       total & next, total | next,          total ^ next}[instruction.mode];
  }
  give(groups, 0, inputs.common_shadow(), [&](unsigned /*lane*/) { return total; });
}

void elect(Warp& /*warp*/, LaneGroups groups, LaneMask all) {
  give(groups, 0, {}, [&](unsigned /*lane*/) { return first_lane(all); });
  give(groups, 1, {}, [&](unsigned lane) { return lane == first_lane(all); });
}

void synchronize(Warp& warp, LaneGroups /*groups*/, LaneMask all) { meet(warp, all, true); }

// Nothing says which lanes run together. Code that looks at the answer is right with any, but code
// that only passes it on as a mask of lanes may count on one, and so gets the even or the odd
// lanes.
void read_active_mask(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  constexpr LaneMask even_lanes = 0x55555555;
  const bool splits =
      warp.launch->lanes_stay_apart || warp.frame->uses_of(instruction) == use::lane_mask;
  for (const unsigned lane : Each(lanes)) {
    warp.frame->set(instruction.destinations[0], lane,
                    splits ? lanes & even_lanes << lane % 2 : lanes);
  }
}

/// The mask is the statement's last operand. A predicate may follow the result.
Instruction& emit_collective(Decoder& d, Exchange exchange, u32 mode, std::optional<Type> result,
                             std::initializer_list<Type> source_types) {
  if (!d.take("sync") || d.operand_count() != result.has_value() + source_types.size() + 1)
    d.refuse();
  std::array<Operand, 5> sources{d.source(d.operand_count() - 1, b32)};
  unsigned count = 1;
  for (const Type type : source_types) {
    sources[count] = d.source(count, type);
    ++count;
  }
  Instruction& instruction = d.emit(Flow::collective);
  instruction.exchange = exchange;
  instruction.mode = mode;
  instruction.sources = sources;
  instruction.source_count = count;
  if (!result) return instruction;
  const auto results = d.items(0);
  if (results.empty() || results.size() > 2) d.refuse();
  instruction.destination_count = results.size();
  for (std::size_t i = 0; i < results.size(); ++i) {
    instruction.destinations[i] = d.destination(results[i], i == 0 ? *result : pred);
  }
  return instruction;
}

}  // namespace

bool decode_warp_level(Decoder& decoder) {
  Decoder& d = decoder;
  const std::string_view opcode = d.opcode();
  if (opcode == "shfl") {
    d.take_type();
    const u32 mode = d.take_one({"up", "down", "bfly", "idx"});
    emit_collective(d, shuffle, mode, b32, {b32, b32, b32}).inner = std::array{
        vectorized<shuffle_defined<up>>(), vectorized<shuffle_defined<down>>(),
        vectorized<shuffle_defined<butterfly>>(), vectorized<shuffle_defined<indexed>>()}[mode];
  } else if (opcode == "vote") {
    emit_collective(d, vote, d.take_one({"all", "any", "uni", "ballot"}), d.take_type(), {pred});
  } else if (opcode == "match") {
    emit_collective(d, match, d.take_one({"all", "any"}), b32, {d.take_type()});
  } else if (opcode == "redux") {
    const Type type = d.take_type();
    if (type.is_real() || type.bits != 32) d.refuse();
    emit_collective(d, reduce, d.take_one({"add", "min", "max", "and", "or", "xor"}), b32, {b32})
        .type = type;
  } else if (opcode == "elect") {
    emit_collective(d, elect, 0, b32, {});
  } else if (opcode == "bar" && d.take("warp")) {
    emit_collective(d, synchronize, 0, std::nullopt, {});
  } else if (opcode == "activemask") {
    d.kernel().traits().notices_divergence = true;
    d.emit(read_active_mask, Taint::mix, {d.destination(0, d.take_type())}, {});
  } else {
    return false;
  }
  return true;
}

}  // namespace warpcheck::sim
