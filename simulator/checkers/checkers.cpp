#include "checkers/checkers.hpp"

#include "checkers/idioms.hpp"
#include "checkers/shadow_memory.hpp"
#include "checkers/stream_races.hpp"

namespace warpcheck::sim {

Checkers::Checkers(const KernelTraits& kernel) : kernel_(kernel) {
  if (StrongRaces::can_occur_in(kernel)) strong_races_.emplace(kernel, model_, clock_);
}

void Checkers::on(const Access& access) {
  if (!access.order.is_strong() && access.uses == 0) return check(access);
  const Access ordered = idiom::as_hardware_orders(access, kernel_);
  if (!is_update(ordered.action) || !(model_.publishes(ordered) || strong_races_)) {
    return check(ordered);
  }
  // Lanes go one after another, each with its own synchronization: one may take a lock, or be the
  // last to arrive, where the lane before it was not.
  Access single = ordered;
  for (const unsigned lane : Each(ordered.by.lanes)) {
    single.by.lanes = lane_bit(lane);
    single.unchanged = ordered.unchanged & lane_bit(lane);
    check(single);
  }
}

bool Checkers::on_write(const PlainAccess& write) {
  if (!write.shadow->list_write(write, model_.block(write.by.seat))) return false;
  if (write.footprint != nullptr) write.footprint->written.add(write);
  return true;
}

void Checkers::check(const Access& access) {
  if (!access.order.is_strong() && !is_update(access.action)) {
    const PlainAccess plain{access.by,
                            access.location,
                            access.shadow,
                            access.footprint,
                            (*access.offsets)[first_lane(access.by.lanes)],
                            access.offsets,
                            access.bytes,
                            access.element_bytes};
    if (access.writes() ? on_write(plain) : on_read(plain)) return;
  }
  const BlockOrder& order = model_.block(access.by.seat);
  if (access.footprint != nullptr) {
    access.footprint->add(access.shadow->listed_reads());
    access.footprint->add(access);
  }
  if (!access.order.is_strong()) return access.shadow->record(access, order, conflicts);
  model_.before(access);
  access.shadow->record(access, order, conflicts);
  if (strong_races_) strong_races_->on(access, conflicts);
  model_.after(access);
}

void Checkers::on(const BlockExit& exit) {
  if (strong_races_) strong_races_->on(exit, conflicts);
}

void Checkers::on(const LaunchExit& exit) {
  if (strong_races_) strong_races_->on(exit, conflicts);
}

}  // namespace warpcheck::sim
