#include "checkers/memory_model.hpp"

#include "checkers/idioms.hpp"

namespace warpcheck::sim {

void MemoryModel::on(const BlockStart& start) {
  if (start.seat >= seats_.size()) seats_.resize(start.seat + 1);
  Seat& seat = seats_[start.seat];
  seat.order.start(clock_, start.block, start.warps);
  seat.arrivals = {};
  if (has_published_) released_.shared_of(start.seat).clear();
}

void MemoryModel::on(const BarrierArrival& arrival) {
  Seat& seat = seats_[arrival.seat];
  seat.arrivals[arrival.barrier].join(seat.order.arrive(arrival.warp));
}

void MemoryModel::on(const BarrierRelease& release) {
  Seat& seat = seats_[release.seat];
  const VectorClock arrivals = std::exchange(seat.arrivals[release.barrier], {});
  if (release.whole_block) return seat.order.block_barrier();
  for (const unsigned warp : Each(release.warps)) seat.order.depart(warp, arrivals);
}

void MemoryModel::on(const WarpExchange& exchange) {
  const auto [seat, warp, lanes] = exchange.threads;
  if (exchange.is_barrier) {
    seats_[seat].order.warp_barrier(warp, lanes, exchange.whole_warp);
  } else if (idiom::exchange_orders_loads) {
    seats_[seat].order.converge(warp, lanes, exchange.whole_warp);
  }
}

void MemoryModel::on(const Fence& fence) {
  seats_[fence.by.seat].order.fence(fence.by.warp, fence.by.lanes, fence.order);
}

void MemoryModel::before(const Access& access) {
  // A thread that drops the old value of an update cannot know who came before it.
  const bool looks = access.action == Action::load || access.uses != 0 || access.order.acquires;
  if (access.action == Action::store || !looks || !has_published_) return;
  const auto& words = released_.table_for(access);
  for (const unsigned lane : Each(access.by.lanes)) {
    const auto word = words.find(access.address(lane));
    if (word == words.end()) continue;
    seats_[access.by.seat].order.observe(access.by.thread(lane), word->second, access.order);
  }
}

bool MemoryModel::publishes(const Access& access) const {
  return access.writes() &&
         (access.order.releases || block(access.by.seat).has_fenced(access.by.warp));
}

const VectorClock& MemoryModel::released_at(const Access& access, Address word) {
  const ReleaseClock& released = released_.table_for(access)[word];
  return access.is_shared ? released.within_block : released.device_wide;
}

void MemoryModel::after(const Access& access) {
  BlockOrder& order = seats_[access.by.seat].order;
  const bool passes_on = publishes(access);
  has_published_ = has_published_ || passes_on;
  auto& words = released_.table_for(access);
  for (const unsigned lane : Each(access.writes() && has_published_ ? access.by.lanes : 0)) {
    const Address address = access.address(lane);
    const std::uint32_t writer = order.first_thread() + access.by.thread(lane);
    // A store ends what others have released there. Its own thread's release goes on.
    if (access.action == Action::store) {
      const auto word = words.find(address);
      if (word != words.end() && word->second.last_writer != writer) words.erase(word);
    }
    if (!passes_on) continue;
    ReleaseClock& word = words[address];
    word.last_writer = writer;
    // Only the block can see its shared memory.
    order.publish(access.by.thread(lane), word,
                  access.is_shared ? Scope::block : access.order.scope, access.order.releases);
  }
  if (access.order.acquires) order.note_acquire(access.by.warp);
}

}  // namespace warpcheck::sim
