// ld, ldu and st. The first source is the address, and a store's values follow it.
#include <algorithm>

#include "interpreter/instructions/lanewise.hpp"
#include "interpreter/instructions/memory_order.hpp"
#include "interpreter/instructions/runs.hpp"
#include "interpreter/memory_access.hpp"

namespace warpcheck::sim {
namespace {

template <class T>
T read(const u8* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void write(u8* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

template <class T>
constexpr T all_ones = static_cast<T>(UINT64_MAX);

bool is_call_parameter(Address address) {
  return window_of(address) == local_window && region_of(address - local_window) % 2 == 0;
}

/// Adds what local memory remembers of the value that was stored there.
void recall(const LaneMemory& memory, u64 offset, unsigned bytes, Shadow& shadow) {
  const auto after = memory.stored.lower_bound(offset + bytes);
  if (after == memory.stored.begin()) return;
  const auto& [start, stored] = *std::prev(after);
  if (start + stored.bytes <= offset) return;
  const bool is_same = start == offset && stored.bytes == bytes && bytes >= 4 &&
                       ((stored.shadow.bits ^ shadow.bits) & low_bits(8 * bytes)) == 0;
  // A parameter has no name that would mean anything to the user.
  if (is_call_parameter(shadow.address)) {
    shadow = {shadow.bits, stored.shadow.address, stored.shadow.location, stored.shadow.source};
  }
  if (is_same) shadow.otherwise = stored.shadow.otherwise;
}

/// Where the undefined value that was last stored at that offset of a shared array came from.
Shadow& origin_in_shared(Warp& warp, const Accesses& group, u64 offset) {
  Block::SharedMemory& memory = warp.block->shared[region_of(group.region.base - shared_window)];
  memory.origins.resize(memory.data.size() / 4 + 1);
  return memory.origins[offset / 4];
}

[[gnu::noinline]] void load_shadows(Warp& warp, const Instruction& instruction,
                                    const Accesses& group, unsigned element) {
  const unsigned bytes = instruction.access.element_bytes;
  for (const unsigned lane : Each(group.lanes)) {
    u64 defined = 0;
    std::memcpy(&defined, group.defined(lane) + element * bytes, bytes);
    Shadow shadow{extend(~defined, instruction.type), group.address(lane) + element * bytes,
                  warp.location(instruction), Shadow::memory};
    if (group.region.local != nullptr) {
      recall(*group.region.local, group.offsets[lane] + element * bytes, bytes, shadow);
    } else if (group.region.space == Space::shared) {
      const Shadow& origin = origin_in_shared(warp, group, group.offsets[lane] + element * bytes);
      if (origin.bits != 0) {
        shadow = {.bits = shadow.bits,
                  .address = origin.address,
                  .location = origin.location,
                  .source = origin.source,
                  .staged = true};
      }
    }
    warp.frame->set_shadow(instruction.destinations[element], lane, shadow);
  }
}

/// A floating-point value becomes NaN, so that the result shows it. It counts as defined, since the
/// access has been reported already.
[[gnu::noinline]] void fill_stray(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (unsigned element = 0; element < instruction.destination_count; ++element) {
    const Operand to = instruction.destinations[element];
    for (const unsigned lane : Each(lanes)) {
      warp.frame->set(to, lane, instruction.type.is_real() ? UINT64_MAX : 0);
    }
    warp.frame->define(to, lanes);
  }
}

u64 element_at(const Accesses& group, unsigned lane, unsigned element, unsigned bytes) {
  u64 value = 0;
  std::memcpy(&value, group.data(lane) + element * bytes, bytes);
  return value;
}

/// Returns the lanes that get an older value.
LaneMask give_stale_values(Warp& warp, const Instruction& instruction, const Accesses& group,
                           StaleValues& values) {
  const BlockOrder& order = warp.launch->checkers.model().block(warp.block->seat);
  const unsigned bytes = instruction.access.element_bytes;
  LaneMask stale = 0;
  for (unsigned element = 0; element < instruction.destination_count; ++element) {
    const auto address = [&](unsigned lane) { return group.address(lane) + element * bytes; };
    for (const unsigned lane : Each(group.lanes)) {
      const auto older = values.older_value(address(lane), element_at(group, lane, element, bytes),
                                            order, warp.thread(lane));
      if (!older) continue;
      warp.frame->set(instruction.destinations[element], lane, extend(*older, instruction.type));
      stale |= lane_bit(lane);
    }
    for (const unsigned lane : Each(group.lanes)) values.note_read(address(lane));
  }
  return stale;
}

[[gnu::noinline]] void finish_strong_load(Warp& warp, const Instruction& instruction,
                                          const Accesses& group) {
  Access event = group.event(group.lanes, Action::load);
  if (auto& values = warp.launch->stale_values; values && group.region.space == Space::global) {
    event.stale = give_stale_values(warp, instruction, group, *values);
  }
  for (const unsigned lane : Each(group.lanes)) {
    warp.note_poll(group.address(lane) +
                   (warp.frame->get(instruction.destinations[0], lane) << 20));
  }
  group.emit(event);
}

/// `T` is the element in memory, and `Word` that of the register.
template <class T, class Word>
void load(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  using Bits = std::make_unsigned_t<T>;
  Accesses group(warp, instruction, lanes, false);
  while (group.next()) {
    for (unsigned element = 0; element < instruction.destination_count; ++element) {
      Word* const to = warp.frame->values<Word>(instruction.destinations[element]);
      const u8* const data = group.region.data + element * sizeof(T);
      const u64* const offsets = group.offsets.data();
      for_each_lane(group.lanes, [=](unsigned lane) {
        to[lane] = static_cast<Word>(+read<T>(data + offsets[lane]));
      });

      Bits defined = all_ones<Bits>;
      if (group.region.defined != nullptr) {
        const u8* const bits = group.region.defined + element * sizeof(T);
        for_each_lane(group.lanes,
                      [&](unsigned lane) { defined &= read<Bits>(bits + offsets[lane]); });
      }
      warp.frame->define(instruction.destinations[element], group.lanes);
      if (defined != all_ones<Bits>) [[unlikely]]
        load_shadows(warp, instruction, group, element);
    }
    if (instruction.access.order.is_strong()) {
      finish_strong_load(warp, instruction, group);
    } else {
      group.emit_plain_load();
    }
  }
  if (group.stray != 0) [[unlikely]]
    fill_stray(warp, instruction, group.stray);
}

constexpr u32 part_of_struct = 1;

/// A value that is copied may be padding: bytes, or part of a store. There is no such excuse for a
/// store that is undefined as a whole, or for the result of arithmetic.
[[gnu::noinline]] void store_shadows(Warp& warp, const Instruction& instruction,
                                     const Accesses& group, LaneMask lanes) {
  const unsigned bytes = instruction.access.element_bytes;
  const u64 element_bits = low_bits(8 * bytes);
  for (const unsigned lane : Each(lanes)) {
    const auto shadow = [&](unsigned e) {
      return warp.frame->shadow(instruction.sources[1 + e], lane);
    };
    bool whole = bytes > 1 && instruction.mode != part_of_struct;
    bool computed = false;
    for (unsigned element = 0; element < instruction.access.elements; ++element) {
      const u64 undefined = shadow(element).bits & element_bits;
      whole = whole && undefined == element_bits;
      computed = computed || (undefined != 0 && shadow(element).computed);
      if (undefined == 0) continue;
      const u64 offset = group.offsets[lane] + element * bytes;
      if (LaneMemory* const local = group.region.local) {
        local->forget(offset, bytes);
        local->stored[offset] = {bytes, shadow(element)};
      }
      for (unsigned at = 0; group.region.space == Space::shared && at < bytes; at += 4) {
        origin_in_shared(warp, group, offset + at) = shadow(element);
      }
    }
    if (group.region.space == Space::global && (whole || computed)) {
      for (unsigned element = 0; element < instruction.access.elements; ++element) {
        if ((shadow(element).bits & element_bits) == 0 || (!whole && !shadow(element).computed))
          continue;
        store_undefined(warp, instruction, lane, shadow(element),
                        *group.region.footprint->allocation, group.offsets[lane] + element * bytes);
      }
      continue;
    }
    // Padding leaves memory that is defined throughout as it is.
    if (group.region.defined == nullptr) continue;
    for (unsigned element = 0; element < instruction.access.elements; ++element) {
      const u64 bits = ~shadow(element).bits;
      std::memcpy(group.defined(lane) + element * bytes, &bits, bytes);
    }
  }
}

/// Of lanes that store to one word, each replaces the value of the lane before.
[[gnu::noinline]] void remember_old_values(Warp& warp, const Instruction& instruction,
                                           const Accesses& group, StaleValues& values) {
  const BlockOrder& order = warp.launch->checkers.model().block(warp.block->seat);
  const unsigned bytes = instruction.access.element_bytes;
  for (unsigned element = 0; element < instruction.access.elements; ++element) {
    const auto stored = [&](unsigned lane) {
      return warp.frame->get(instruction.sources[1 + element], lane) & low_bits(8 * bytes);
    };
    for (const unsigned lane : Each(group.lanes)) {
      u64 before = element_at(group, lane, element, bytes);
      for (const unsigned other : Each(group.lanes & (lane_bit(lane) - 1))) {
        if (group.address(other) == group.address(lane)) before = stored(other);
      }
      values.note_write(group.address(lane) + element * bytes, before, stored(lane), order,
                        warp.thread(lane));
    }
  }
}

template <class T>
void store(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  for (Accesses group(warp, instruction, lanes, true); group.next();) {
    if (auto& values = warp.launch->stale_values;
        values && instruction.access.order.is_strong() && group.region.space == Space::global) {
      remember_old_values(warp, instruction, group, *values);
    }
    LaneMask changed = 0;
    LaneMask undefined = 0;
    for (unsigned element = 0; element < instruction.access.elements; ++element) {
      const Operand source = instruction.sources[1 + element];
      const WordOf<T>* const values = frame.values<WordOf<T>>(source);
      u8* const data = group.region.data + element * sizeof(T);
      const u64* const offsets = group.offsets.data();
      for_each_lane(group.lanes, [=, &changed](unsigned lane) {
        u8* const to = data + offsets[lane];
        const T value = values[lane];
        changed |= static_cast<LaneMask>(read<T>(to) != value) << lane;
        write(to, value);
      });
      if (group.region.defined != nullptr) {
        u8* const bits = group.region.defined + element * sizeof(T);
        for_each_lane(group.lanes,
                      [=](unsigned lane) { write(bits + offsets[lane], all_ones<T>); });
      }
      undefined |= frame.undefined_lanes(source) & group.lanes;
    }
    if (undefined != 0) [[unlikely]]
      store_shadows(warp, instruction, group, undefined);
    Access event = group.event(group.lanes, Action::store);
    event.unchanged = group.lanes & ~changed;
    group.emit(event);
  }
}

template <class Word>
Handler narrow_load(Type type) {
  if (type.bits == 8) return type.is_signed() ? load<std::int8_t, Word> : load<u8, Word>;
  return type.is_signed() ? load<s16, Word> : load<u16, Word>;
}

Handler load_of(Type type, bool wide) {
  if (type.bits == 64) return vectorized<load<u64, u64>>();
  if (type.bits < 32) return wide ? narrow_load<u64>(type) : narrow_load<u32>(type);
  if (!wide) return vectorized<load<u32, u32>>();
  return type.is_signed() ? vectorized<load<s32, u64>>() : vectorized<load<u32, u64>>();
}

Handler store_of(Type type) {
  if (type.bits < 32) return type.bits == 8 ? store<u8> : store<u16>;
  return type.bits == 32 ? vectorized<store<u32>>() : vectorized<store<u64>>();
}

bool decode_kernel_parameter(Decoder& d, Type type) {
  const auto parameter = d.parameter(d.operand(1).name);
  if (!parameter || !parameter->second) return false;
  u64 offset = d.operand(1).value;
  for (const ptx::Operand& item : d.items(0)) {
    if (offset > parameter->first.bytes || type.bits / 8U > parameter->first.bytes - offset) {
      d.refuse("it reads outside the parameter");
    }
    emit_kernel_parameter(d, d.destination(item, type, true), type,
                          parameter->first.offset + offset);
    offset += type.bits / 8;
  }
  return true;
}

using Items = std::span<const ptx::Operand>;

/// `skipped` is the number of bytes that come before these items in their vector.
void decode_load(Decoder& d, Type type, MemoryAccess access, Items items, unsigned skipped) {
  std::array<Operand, 4> results{};
  for (unsigned i = 0; i < access.elements; ++i) {
    results[i] = d.destination(items[i], type, true);
    if (results[i].is_wide() != results[0].is_wide()) d.refuse();
  }
  const Operand base = d.address(d.operand(1), access);
  access.offset += skipped;
  Instruction& instruction =
      d.emit(load_of(type, results[0].is_wide()), Taint::handled, {}, {base});
  instruction.destinations = results;
  instruction.destination_count = access.elements;
  instruction.access = access;
  try_as_run<false>(instruction, results[0]);
  instruction.type = type;
}

/// One store of several that copy a struct may be all padding. With -G, nvcc copies word by word.
/// Otherwise it starts with a member, and goes on four words at a time or, for newer targets, in
/// pieces of other types.
bool copies_struct(const Decoder& d, Type type, const MemoryAccess& access) {
  const auto stores_words = [&](const ptx::Statement& statement) {
    const auto& words = statement.modifiers;
    if (statement.opcode != "st" || words.empty() || words.back() != "u32") return false;
    if (access.elements == 4) return access.offset != 0 && std::ranges::count(words, "v4") != 0;
    return statement.position && words.size() == 1;
  };
  const auto stores_another_type = [&](const ptx::Statement& statement) {
    return statement.opcode == "st" && statement.position &&
           statement.modifiers != d.statement().modifiers;
  };
  return std::ranges::count_if(d.companions(), stores_words) > 1 ||
         (access.offset != 0 && !type.is_real() &&
          std::ranges::any_of(d.companions(), stores_another_type));
}

void decode_store(Decoder& d, Type type, MemoryAccess access, Items items, unsigned skipped) {
  std::array<Operand, 5> sources{d.address(d.operand(0), access)};
  access.offset += skipped;
  for (unsigned i = 0; i < access.elements; ++i) sources[1 + i] = d.source(items[i], type);
  Instruction& instruction = d.emit(store_of(type), Taint::handled, {}, {});
  instruction.sources = sources;
  instruction.source_count = 1 + access.elements;
  if (skipped != 0 || copies_struct(d, type, access)) instruction.mode = part_of_struct;
  instruction.access = access;
  try_as_run<true>(instruction, sources[1]);
  instruction.type = type;
}

}  // namespace

bool decode_load_store(Decoder& decoder) {
  const bool stores = decoder.opcode() == "st";
  if (!stores && decoder.opcode() != "ld" && decoder.opcode() != "ldu") return false;
  MemoryAccess access = take_memory_qualifiers(decoder);
  const Type type = decoder.take_type();
  access.element_bytes = type.bits / 8;
  const Items items = decoder.items(stores);
  const unsigned elements = 1U << decoder.take_any({"", "v2", "v4", "v8"}).value_or(0);
  if (type.bits < 8 || type.bits > 64 || items.size() != elements) decoder.refuse();
  access.elements = std::min(elements, 4U);
  access.action = stores ? Action::store : Action::load;
  if (const auto parameter = decoder.parameter(decoder.operand(!stores).name)) {
    access.parameter = parameter->first.offset;
  }
  if (!stores && decode_kernel_parameter(decoder, type)) return true;
  for (unsigned first = 0; first < elements; first += access.elements) {
    access.is_first_half = elements - first > access.elements;
    (stores ? decode_store : decode_load)(decoder, type, access, items.subspan(first),
                                          first * access.element_bytes);
  }
  return true;
}

}  // namespace warpcheck::sim
