// A launch's blocks and its view of memory. scheduler.cpp runs them.
#include "interpreter/launch.hpp"

#include <algorithm>

#include "interpreter/card.hpp"
#include "interpreter/mixed.hpp"
#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {

Launch::Launch(Kernel& launched, const LaunchShape& launch_shape,
               std::vector<std::uint8_t> arguments, std::uint64_t device_heap_limit)
    : kernel(launched),
      shape(launch_shape),
      parameters(std::move(arguments)),
      heap_limit(device_heap_limit),
      thread_indices((shape.threads() + warp_size - 1) / warp_size),
      watches_stores(settings().watched_offset.has_value()),
      checkers(kernel.traits()),
      lanes_stay_apart(settings().schedule.divergent_lanes && kernel.traits().notices_divergence),
      most_resident_(capacity(card::registers_per_thread)) {
  const protocol::Schedule& schedule = settings().schedule;
  if (schedule.stale_loads) stale_values.emplace();
  // A block may wait for any before it, and for the next. Those must be able to start.
  constexpr std::uint64_t run_that_waits = 16;
  if (schedule.shuffled_blocks) {
    shuffled_run_ = std::clamp<std::uint64_t>(most_resident_ / 2, 1,
                                              kernel.traits().polls ? run_that_waits : UINT64_MAX);
  }
  kernel.begin_launch();
  Dim3 at{};
  for (auto& [x, y, z] : thread_indices) {
    if (shape.block[0] - at[0] > warp_size) {
      for (unsigned lane = 0; lane < warp_size; ++lane) x[lane] = at[0] + lane;
      y.fill(at[1]);
      z.fill(at[2]);
      at[0] += warp_size;
      continue;
    }
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      std::tie(x[lane], y[lane], z[lane]) = std::tuple(at[0], at[1], at[2]);
      if (++at[0] < shape.block[0]) continue;
      at[0] = 0;
      if (++at[1] < shape.block[1]) continue;
      at[1] = 0;
      ++at[2];
    }
  }
  if (shape.cooperative) {
    grid_workspace =
        address_space().allocate(MemoryKind::pinned, 8, "the grid's barrier", Origin::simulator);
  }
}

Launch::~Launch() {
  if (grid_workspace) address_space().free(grid_workspace);
  kernel.end_launch();
}

std::uint64_t Launch::capacity(unsigned registers) const {
  const std::uint64_t shared_bytes = kernel.static_shared_bytes() + shape.dynamic_shared_bytes;
  return std::uint64_t{card::multiprocessors()} *
         std::max(1U, card::resident_blocks_per_multiprocessor(shape.threads(), shared_bytes,
                                                               registers));
}

/// A shuffled run goes backward, round from a block that the seed chooses.
std::uint64_t Launch::next_block() {
  const std::uint64_t place = started_ % shuffled_run_;
  const std::uint64_t first = started_++ - place;
  const std::uint64_t length = std::min(shuffled_run_, shape.blocks() - first);
  if (length == 1) return first;
  const std::uint64_t start = 1 + mixed(mixed(settings().schedule.seed) + first) % (length - 1);
  return first + (start + length - place) % length;
}

void Launch::start(Block& block) {
  block.number = next_block();
  block.index = {static_cast<std::uint32_t>(block.number % shape.grid[0]),
                 static_cast<std::uint32_t>(block.number / shape.grid[0] % shape.grid[1]),
                 static_cast<std::uint32_t>(block.number / shape.grid[0] / shape.grid[1])};
  const unsigned warps = thread_indices.size();
  block.warps.resize(warps);
  block.live_warps = UINT32_MAX >> (32 - warps);
  checkers.on(BlockStart{block.seat, static_cast<std::uint32_t>(block.number), warps});
  for (Barrier& barrier : block.barriers) {
    if (barrier.arrived != 0) barrier = {};
  }
  for (Block::SharedMemory& memory : block.shared) memory.region.history = nullptr;

  for (unsigned index = 0; index < warps; ++index) {
    Warp& warp = block.warps[index];
    const std::uint64_t lanes = std::min<std::uint64_t>(shape.threads() - index * warp_size, 32);
    warp.launch = this;
    warp.block = &block;
    warp.index = index;
    warp.live = all_lanes >> (warp_size - lanes);
    warp.poll = warp.clock_reads = warp.idle_cycles = warp.long_turns = 0;
    warp.async_copies.clear();
    // The frame is taken at the warp's first turn, when that of the warp before may be free again.
    warp.paths.assign(1, {kernel.entry().code.data(), nullptr, warp.live});
  }
}

bool Launch::admit(std::uint64_t count) {
  count = std::min({count, shape.blocks() - started_, most_resident_ - resident_.size()});
  for (std::uint64_t i = 0; i < count; ++i) {
    if (spare_.empty()) spare_.emplace_back(std::make_unique<Block>())->seat = resident_.size();
    start(*resident_.emplace_back(std::move(spare_.back())));
    spare_.pop_back();
  }
  return count != 0;
}

/// For a launch that may be stuck for want of room.
void Launch::learn_capacity() {
  if (started_ < shape.blocks() && resident_.size() == most_resident_) {
    most_resident_ = std::max(most_resident_, capacity(kernel.assembly().registers));
  }
}

Region* Launch::global_region(Address address) {
  constexpr std::size_t few = 12;
  for (std::size_t i = 0; i < std::min(few, views_in_order_.size()); ++i) {
    Region& region = views_in_order_[i]->region;
    if (address - region.base < region.end) return &region;
  }
  const auto allocation = address_space().find(address);
  if (!allocation || allocation->freed) return nullptr;
  auto& view = views_[allocation.get()];
  if (!view) {
    view = std::make_unique<View>(allocation);
    views_in_order_.push_back(view.get());
    view->region = {.base = allocation->base,
                    .begin = allocation->begin,
                    .end = allocation->end,
                    .data = allocation->data,
                    .defined = allocation->defined_bits(),
                    .history = &view->history,
                    .footprint = &view->footprint};
  }
  return &view->region;
}

void Launch::refresh_regions() {
  for (View* const view : views_in_order_) {
    Allocation& allocation = *view->footprint.allocation;
    view->region.data = allocation.data;
    view->region.defined = allocation.freed ? nullptr : allocation.defined_bits();
    view->region.end = allocation.freed ? 0 : allocation.end;
  }
}

const Allocation* Launch::used_allocation_near(Address address) const {
  const Allocation* nearest = nullptr;
  std::uint64_t least = 16384;
  for (const View* const view : views_in_order_) {
    const Allocation& allocation = *view->footprint.allocation;
    const std::uint64_t distance =
        std::min(allocation.base - address, address - allocation.base - allocation.size);
    if (distance >= least) continue;
    nearest = &allocation;
    least = distance;
  }
  return nearest;
}

std::vector<Footprint> Launch::take_footprints() {
  std::vector<Footprint> footprints;
  footprints.reserve(views_in_order_.size());
  for (View* const view : views_in_order_) {
    view->footprint.add_when_needed(view->history.take_listed_reads());
    footprints.push_back(std::move(view->footprint));
  }
  return footprints;
}

const std::vector<Footprint>& Launch::await_previous_kernel() {
  if (early_footprints_) return *early_footprints_;
  std::vector<Footprint>& early = early_footprints_.emplace();
  for (const View* const view : views_in_order_) {
    early.emplace_back(view->footprint.allocation).add(view->footprint);
    early.back().add(view->history.listed_reads());
  }
  return early;
}

void Launch::bound_history() {
  std::uint64_t bytes = ShadowMemory::bytes_in_use();
  for (const View* const view : views_in_order_) bytes += view->history.listed_bytes();
  if (bytes <= std::max<std::uint64_t>(settings().memory_limit, 1U << 26)) return;
  cannot_run(
      text("the record of accesses by kernel ", kernel.name(),
           " has outgrown WARPCHECK_MEMORY_LIMIT, so its races cannot be checked; raise that"));
}

}  // namespace warpcheck::sim
