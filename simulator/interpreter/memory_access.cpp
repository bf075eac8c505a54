#include "interpreter/memory_access.hpp"

#include "interpreter/diagnosis.hpp"
#include "interpreter/watch.hpp"
#include "report/settings.hpp"

namespace warpcheck::sim {
namespace {

Region shared_region(Warp& warp, std::uint64_t number) {
  const auto& arrays = warp.kernel().shared_arrays();
  if (number == 0 || number >= arrays.size()) return {};
  Block& block = *warp.block;
  if (number >= block.shared.size()) {
    block.shared.resize(arrays.size());
    block.shared_histories.resize(arrays.size());
  }
  Block::SharedMemory& memory = block.shared[number];
  auto& history = block.shared_histories[number];
  if (!memory.in_use) {
    const std::uint64_t bytes = number == Kernel::dynamic_region
                                    ? warp.launch->shape.dynamic_shared_bytes
                                    : arrays[number].bytes;
    memory.data.assign(bytes, 0);
    memory.defined.assign(bytes, 0);
    memory.in_use = true;
    if (!history) history = std::make_unique<ShadowMemory>(bytes, true);
  }
  return {.base = shared_window + number * region_spacing,
          .end = memory.data.size(),
          .data = memory.data.data(),
          .defined = memory.defined.data(),
          .space = Space::shared,
          .history = history.get()};
}

Region local_region(const Warp& warp, Address address) {
  const auto place = find_local(warp.frame, address);
  if (!place) return {};
  LaneMemory& memory = place->is_parameter ? place->frame->parameters : place->frame->variables;
  return {.base = local_window + place->base,
          .begin = place->variable.offset,
          .end = place->variable.offset + place->variable.bytes,
          .data = memory.data.data(),
          .defined = memory.defined.data(),
          .space = Space::local,
          .local = &memory};
}

}  // namespace

Region find_region(Warp& warp, Address address) {
  switch (window_of(address)) {
    case shared_window:
      return shared_region(warp, region_of(address - shared_window));
    case local_window:
      return local_region(warp, address - local_window);
    case parameter_window:
      return {.base = parameter_window,
              .end = warp.launch->parameters.size(),
              .data = warp.launch->parameters.data(),
              .space = Space::param};
    default:
      const Region* const region = warp.launch->global_region(address);
      return region != nullptr ? *region : Region();
  }
}

/// Takes the lanes that are in the region. The region is the first lane's, so if that lane is not
/// in it, it is in none.
LaneMask Accesses::sort_out() {
  LaneMask inside = 0;
  const unsigned first = first_lane(rest_);
  for (const unsigned lane : Each(rest_)) {
    const StrayAccess access{lane, addresses_[lane], bytes_, writes_};
    const bool excused = has_lane(excused_, lane);
    if (offsets[lane] >= region.begin && offsets[lane] <= region.end &&
        bytes_ <= region.end - offsets[lane]) {
      inside |= lane_bit(lane);
      if (access.address % bytes_ != 0 && !excused) report_misaligned(warp_, instruction_, access);
    } else if (lane == first) {
      stray |= lane_bit(lane);
      if (!excused) report_stray(warp_, instruction_, access);
    }
  }
  rest_ &= ~(inside | stray);
  return inside;
}

void Accesses::record(LaneMask which, bool writes, LaneMask unchanged) const {
  if (region.history == nullptr || which == 0) return;
  Launch& launch = *warp_.launch;
  const MemoryAccess& access = instruction_.access;
  const bool atomic = access.scope != Scope::none;
  if (writes && (which & ~unchanged) != 0) ++launch.changes;
  if (Footprint* const footprint = region.footprint) {
    ByteSet& read = atomic ? footprint->atomically_read : footprint->read;
    ByteSet& written = atomic ? footprint->atomically_written : footprint->written;
    (writes ? written : read).add(offsets, which, bytes_);
    if (writes && old_value != Use()) read.add(offsets, which, bytes_);
    if (access.reaches_host && footprint->allocation->kind != MemoryKind::device) {
      launch.talks_to_host = true;
    }
    if (writes && settings().watched_offset) note_stores(warp_, instruction_, *this, which, bytes_);
  }

  const BlockOrder& order = warp_.block->order;
  const ShadowCell stamp{order.first_thread() + warp_.thread(0),
                         order.now(),
                         warp_.location(instruction_),
                         old_value.decides,
                         old_value.matched,
                         static_cast<std::uint32_t>(std::countr_zero(access.element_bytes)),
                         access.scope};
  region.history->record({offsets, which, bytes_, writes, access.coherent, stamp}, order,
                         launch.races);
  if (launch.races.empty()) return;
  for (const Race& race : launch.races) {
    const bool same_value = writes && race.earlier_writes && has_lane(unchanged, race.lane);
    report_race(warp_, instruction_, race, addresses_[race.lane], writes, same_value);
  }
  launch.races.clear();
}

std::unordered_map<Address, ReleaseClock>& Accesses::signals() const {
  return region.space == Space::shared ? warp_.block->shared_signals : warp_.launch->signals;
}

void Accesses::observe(unsigned lane, bool acquires) const {
  if (signals().empty()) return;
  const auto signal = signals().find(addresses_[lane]);
  if (signal == signals().end()) return;
  warp_.block->order.observe(warp_.thread(lane), signal->second, instruction_.access.scope,
                             acquires);
}

void Accesses::publish(unsigned lane, bool adds) const {
  if (region.history == nullptr) return;
  const MemoryAccess& access = instruction_.access;
  BlockOrder& order = warp_.block->order;
  if (!adds && !signals().empty()) signals().erase(addresses_[lane]);
  if (!access.releases && !order.has_fenced(warp_.index)) return;
  warp_.launch->releases = true;
  // Only the block can see its shared memory.
  const Scope scope = region.space == Space::shared ? Scope::block : access.scope;
  order.publish(warp_.thread(lane), signals()[addresses_[lane]], scope, access.releases);
}

}  // namespace warpcheck::sim
