#include "interpreter/memory_access.hpp"

#include "interpreter/diagnosis.hpp"
#include "interpreter/watch.hpp"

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
  if (memory.region.history == nullptr) {
    const std::uint64_t bytes = number == Kernel::dynamic_region
                                    ? warp.launch->shape.dynamic_shared_bytes
                                    : arrays[number].bytes;
    memory.data.assign(bytes, 0);
    memory.defined.assign(bytes, 0);
    memory.origins.clear();
    if (!history) history = std::make_unique<ShadowMemory>(bytes, true);
    memory.region = {.base = shared_window + arrays[number].base,
                     .end = bytes,
                     .data = memory.data.data(),
                     .defined = memory.defined.data(),
                     .space = Space::shared,
                     .history = history.get()};
  }
  return memory.region;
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

/// Cooperative groups have all lanes write one value to the scratch space of a large tile.
bool is_toolkits_doing(const Warp& warp, const Instruction& instruction, const Conflict& conflict) {
  if (conflict.hazard != Hazard::same_value || window_of(conflict.address) != shared_window)
    return false;
  const auto& array = warp.kernel().shared_arrays()[region_of(conflict.address - shared_window)];
  return instruction.written_by_library || array.name == "%reserved_smem";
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
      if (access.address % alignment_ != 0 && !excused) {
        report_misaligned(warp_, instruction_, {lane, access.address, alignment_, writes_});
      }
    } else if (lane == first) {
      stray |= lane_bit(lane);
      if (!excused) report_stray(warp_, instruction_, access);
    }
  }
  rest_ &= ~(inside | stray);
  return inside;
}

Access Accesses::event(LaneMask which, Action action) const {
  const MemoryAccess& access = instruction_.access;
  const Frame& frame = *warp_.frame;
  Uses uses = 0;
  if (access.order.is_strong()) {
    uses = frame.uses_of(instruction_);
  } else if (warp_.kernel().traits().has_compare_and_swap) {
    uses = frame.uses_of(instruction_) & use::expected;
  }
  return {.by = warp_.threads(which),
          .location = warp_.location(instruction_),
          .action = action,
          .order = access.order,
          .uses = uses,
          .is_guarded = frame.guards(instruction_),
          .base = region.base,
          .is_shared = region.space == Space::shared,
          .shadow = region.history,
          .footprint = region.footprint,
          .offsets = &offsets,
          .bytes = bytes_,
          .element_bytes = access.element_bytes != 0 ? access.element_bytes : bytes_};
}

void Accesses::emit(const Access& access) const {
  if (access.shadow == nullptr || access.by.lanes == 0) return;
  Launch& launch = *warp_.launch;
  if (access.writes() && access.unchanged != access.by.lanes) ++launch.changes;
  if (access.footprint != nullptr) {
    if (instruction_.access.reaches_host &&
        access.footprint->allocation->kind != MemoryKind::device) {
      launch.talks_to_host = true;
    }
    if (access.writes() && launch.watches_stores) {
      note_stores(warp_, instruction_, *this, access.by.lanes, bytes_);
    }
  }
  launch.checkers.on(access);
  if (launch.checkers.conflicts.empty()) return;
  std::erase_if(launch.checkers.conflicts, [&](const Conflict& conflict) {
    return is_toolkits_doing(warp_, instruction_, conflict);
  });
  report_conflicts(launch);
}

}  // namespace warpcheck::sim
