// cp.async and its bulk form. The destination of a cp.async is undefined until its lane waits for
// it.
#include <algorithm>

#include "interpreter/instructions/lanewise.hpp"
#include "interpreter/instructions/mbarrier.hpp"
#include "interpreter/memory_access.hpp"

namespace warpcheck::sim {
namespace {

Address generic_address(const Instruction& instruction, u64 base) {
  const u64 sum = base + instruction.access.offset;
  return window_of(instruction.access.space) +
         (instruction.sources[0].is_wide() ? sum : sum & UINT32_MAX);
}

Address destination_of(Frame& frame, const Instruction& instruction, unsigned lane) {
  return generic_address(instruction, frame.get(instruction.sources[0], lane));
}

void read_into(Warp& warp, AsyncCopy& copy, Address source, unsigned first, unsigned bytes) {
  Accesses group(warp, *copy.instruction, copy.lane, source + first, bytes, false);
  if (!group.next()) return;
  std::memcpy(&copy.data[first], group.data(copy.lane), bytes);
  if (group.region.defined != nullptr) {
    std::memcpy(&copy.defined[first], group.defined(copy.lane), bytes);
  }
  group.record(group.lanes, false);
}

void write_from(Warp& warp, const AsyncCopy& copy, bool has_arrived) {
  const unsigned bytes = copy.instruction->access.bytes();
  Accesses group(warp, *copy.instruction, copy.lane, copy.destination, bytes, true);
  if (!group.next()) return;
  if (has_arrived) std::memcpy(group.data(copy.lane), copy.data.data(), bytes);
  for (unsigned i = 0; i < bytes && group.region.defined != nullptr; ++i) {
    group.defined(copy.lane)[i] = has_arrived ? copy.defined[i] : 0;
  }
  group.record(group.lanes, true);
}

AsyncCopy start_copy(Warp& warp, const Instruction& instruction, unsigned lane, Address to) {
  AsyncCopy copy{&instruction, lane, warp.async_groups[lane], to, {}, {}};
  copy.defined.fill(0xff);
  return copy;
}

/// The sources are the destination's base, the generic source address, and the bytes to read.
void issue(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  for (unsigned i = 0; i < 2; ++i) {
    require_defined(warp, instruction, instruction.sources[i], lanes, "forms an address");
  }
  for (const unsigned lane : Each(lanes)) {
    AsyncCopy copy = start_copy(warp, instruction, lane, destination_of(frame, instruction, lane));
    const Address source = frame.get(instruction.sources[1], lane);
    const u64 present = frame.get(instruction.sources[2], lane);
    if (present >= instruction.access.bytes()) {
      read_into(warp, copy, source, 0, instruction.access.bytes());
    } else {
      for (unsigned i = 0; i < present; ++i) read_into(warp, copy, source, i, 1);
    }
    write_from(warp, copy, false);
    warp.async_copies.push_back(copy);
  }
}

void copy_in_bulk(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  const unsigned piece = instruction.access.bytes();
  for (const unsigned lane : Each(lanes)) {
    const Address to = destination_of(frame, instruction, lane);
    const u64 bytes = std::min(frame.get(instruction.sources[2], lane), most_region_bytes);
    for (u64 done = 0; done < bytes; done += piece) {
      AsyncCopy copy = start_copy(warp, instruction, lane, to + done);
      read_into(warp, copy, frame.get(instruction.sources[1], lane) + done, 0, piece);
      write_from(warp, copy, true);
    }
  }
}

void commit(Warp& warp, const Instruction& /*instruction*/, LaneMask lanes) {
  for (const unsigned lane : Each(lanes)) ++warp.async_groups[lane];
}

constexpr u32 uncommitted_too = UINT32_MAX;

/// `mode` is the number of the latest groups that may stay under way.
void wait(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  std::erase_if(warp.async_copies, [&](const AsyncCopy& copy) {
    const bool is_due = instruction.mode == uncommitted_too ||
                        warp.async_groups[copy.lane] - copy.group > instruction.mode;
    if (!is_due || !has_lane(lanes, copy.lane)) return false;
    write_from(warp, copy, true);
    return true;
  });
}

u64 make_generic(const Instruction& i, const Values& v) { return generic_address(i, v[0]); }

u64 bytes_unless_ignored(const Instruction& i, const Values& v) { return v[0] != 0 ? 0 : i.mode; }

void emit_copy(Decoder& d, Handler run, unsigned piece, Operand bytes) {
  MemoryAccess to{
      .space = d.take_space(), .element_bytes = 4, .elements = static_cast<u8>(piece / 4)};
  MemoryAccess from{.space = d.take_space()};
  d.take_prefixed("L2::");
  const Operand source = d.temporary(64);
  const Operand source_base = d.address(d.operand(1), from);
  d.emit_scalar(make_generic, Taint::sum, source, {source_base}).access = from;
  const Operand base = d.address(d.operand(0), to);
  d.emit(run, Taint::handled, {}, {base, source, bytes}).access = to;
}

void decode_copy(Decoder& d) {
  d.take_one({"ca", "cg"});
  const u64 piece = d.operand(2).value;
  if (piece != 4 && piece != 8 && piece != 16) d.refuse();
  Operand bytes = d.constant(piece, 32);
  if (d.operand_count() > (d.take("L2::cache_hint") ? 4 : 3)) {
    bytes = d.source(3, b32);
    if (bytes.bits == 1) {
      const Operand ignored = std::exchange(bytes, d.temporary(32));
      d.emit_scalar(bytes_unless_ignored, Taint::mix, bytes, {ignored}).mode = piece;
    }
  }
  emit_copy(d, issue, piece, bytes);
}

void decode_bulk(Decoder& d) {
  // A bulk copy is complete at once, so there is nothing to wait for.
  if (d.take_any({"prefetch", "commit_group", "wait_group"})) return d.take_prefixed("");
  if (d.take("tensor")) d.refuse();
  const Operand bytes = d.source(2, b32);
  emit_copy(d, copy_in_bulk, 16, bytes);
  if (d.take("bulk_group")) return;
  d.take_one({"mbarrier::complete_tx::bytes"});
  emit_mbarrier_change(d, d.operand(3), Space::shared, {.completes = bytes});
}

}  // namespace

bool decode_async(Decoder& decoder) {
  Decoder& d = decoder;
  if (d.opcode() != "cp" || !d.take("async")) return false;
  if (d.take("bulk")) {
    decode_bulk(d);
  } else if (d.take("commit_group")) {
    d.emit(commit, Taint::handled, {}, {});
  } else if (d.take("wait_group")) {
    d.emit(wait, Taint::handled, {}, {}).mode = d.operand(0).value;
  } else if (d.take("wait_all")) {
    d.emit(wait, Taint::handled, {}, {}).mode = uncommitted_too;
  } else if (d.take("mbarrier") && d.take("arrive")) {
    d.take_type();
    d.emit(wait, Taint::handled, {}, {}).mode = uncommitted_too;
    emit_mbarrier_change(d, d.operand(0), d.take_space(),
                         {.arrivals = d.constant(d.take("noinc"), 32)});
  } else {
    decode_copy(d);
  }
  return true;
}

}  // namespace warpcheck::sim
