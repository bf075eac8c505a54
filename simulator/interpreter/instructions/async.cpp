// cp.async and its bulk form. The destination is undefined until the copy is waited for.
#include <algorithm>

#include "interpreter/diagnosis.hpp"
#include "interpreter/instructions/lanewise.hpp"
#include "interpreter/instructions/mbarrier.hpp"
#include "interpreter/memory_access.hpp"
#include "interpreter/windows.hpp"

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

/// False if the source is out of bounds.
bool read_into(Warp& warp, AsyncCopy& copy, Address source, unsigned first, unsigned bytes) {
  Accesses group(warp, *copy.instruction, copy.lane, source + first, bytes, false);
  if (!group.next()) return false;
  std::memcpy(&copy.data[first], group.data(copy.lane), bytes);
  if (group.region.defined != nullptr) {
    std::memcpy(&copy.defined[first], group.defined(copy.lane), bytes);
  }
  group.emit(Action::load);
  return true;
}

/// False if the destination is out of bounds.
bool write_from(Warp& warp, const AsyncCopy& copy, bool has_arrived) {
  const unsigned bytes = copy.instruction->access.bytes();
  Accesses group(warp, *copy.instruction, copy.lane, copy.destination, bytes, true);
  if (!group.next()) return false;
  if (has_arrived) std::memcpy(group.data(copy.lane), copy.data.data(), bytes);
  for (unsigned i = 0; i < bytes && group.region.defined != nullptr; ++i) {
    group.defined(copy.lane)[i] = has_arrived ? copy.defined[i] : 0;
  }
  if (group.region.space == Space::shared) {
    auto& origins = warp.block->shared[region_of(group.region.base - shared_window)].origins;
    if (!origins.empty()) std::fill_n(&origins[group.offsets[copy.lane] / 4], bytes / 4, Shadow());
  }
  group.emit(Action::store);
  return true;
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

/// The fourth source is the generic address of the mbarrier, or 0.
void issue_in_bulk(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  const unsigned piece = instruction.access.bytes();
  for (const unsigned lane : Each(lanes)) {
    BulkCopy bulk{.from = frame.get(instruction.sources[1], lane),
                  .to = destination_of(frame, instruction, lane),
                  .barrier = frame.get(instruction.sources[3], lane),
                  .thread = warp.thread(lane)};
    const u64 bytes = std::min(frame.get(instruction.sources[2], lane), most_region_bytes);
    for (u64 done = 0; done < bytes; done += piece) {
      AsyncCopy copy = start_copy(warp, instruction, lane, bulk.to + done);
      if (!read_into(warp, copy, bulk.from + done, 0, piece) || !write_from(warp, copy, false))
        break;
      bulk.data.insert(bulk.data.end(), copy.data.begin(), copy.data.end());
      bulk.defined.insert(bulk.defined.end(), copy.defined.begin(), copy.defined.end());
    }
    if (bulk.data.empty()) continue;
    if (window_of(bulk.from) == shared_window) {
      bulk.if_overwritten =
          finding_at(warp, instruction, lane, Kind::data_race,
                     {"the source of a bulk copy is overwritten before the copy is waited for",
                      locate(warp, bulk.from)});
    }
    warp.block->bulk_copies.add(std::move(bulk));
  }
}

void commit_in_bulk(Warp& warp, const Instruction& /*instruction*/, LaneMask lanes) {
  for (const unsigned lane : Each(lanes)) warp.block->bulk_copies.commit_group(warp.thread(lane));
}

template <bool reads_only>
void wait_in_bulk(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const unsigned lane : Each(lanes)) {
    warp.block->bulk_copies.wait(warp, warp.thread(lane), instruction.mode, reads_only);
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

Operand emit_generic_address(Decoder& d, const ptx::Operand& address, Space space) {
  MemoryAccess access{.space = space};
  const Operand generic = d.temporary(64);
  const Operand base = d.address(address, access);
  d.emit_scalar(make_generic, Taint::sum, generic, {base}).access = access;
  return generic;
}

void emit_copy(Decoder& d, Handler run, unsigned piece, Operand bytes, Operand barrier) {
  MemoryAccess to{
      .space = d.take_space(), .element_bytes = 4, .elements = static_cast<u8>(piece / 4)};
  const Operand source = emit_generic_address(d, d.operand(1), d.take_space());
  d.take_prefixed("L2::");
  const Operand base = d.address(d.operand(0), to);
  d.emit(run, Taint::handled, {}, {base, source, bytes, barrier}).access = to;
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
  emit_copy(d, issue, piece, bytes, d.constant(0, 64));
}

void decode_bulk(Decoder& d) {
  if (d.take("prefetch")) return d.take_prefixed("");
  if (d.take("tensor")) d.refuse();
  if (d.take("commit_group")) {
    d.emit(commit_in_bulk, Taint::handled, {}, {});
  } else if (d.take("wait_group")) {
    const Handler run = d.take("read") ? wait_in_bulk<true> : wait_in_bulk<false>;
    d.emit(run, Taint::handled, {}, {}).mode = d.operand(0).value;
  } else if (d.take("bulk_group")) {
    emit_copy(d, issue_in_bulk, 16, d.source(2, b32), d.constant(0, 64));
  } else {
    d.take_one({"mbarrier::complete_tx::bytes"});
    const Operand bytes = d.source(2, b32);
    emit_copy(d, issue_in_bulk, 16, bytes, emit_generic_address(d, d.operand(3), Space::shared));
    emit_mbarrier_change(d, d.operand(3), Space::shared, {.completes = bytes});
  }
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
