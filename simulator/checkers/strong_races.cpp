#include "checkers/strong_races.hpp"

#include <algorithm>

#include "checkers/idioms.hpp"

namespace warpcheck::sim {
namespace {

bool hands_over(const KernelTraits& kernel) {
  return kernel.flag_sizes != 0 && kernel.reads_payloads;
}

/// Updates that commute need no order among themselves. These are there for the value.
bool wants_value(const Access& access) {
  if (access.action == Action::load) return true;
  return access.uses != 0 && (access.adds_zero || access.action == Action::exchange);
}

}  // namespace

bool StrongRaces::can_occur_in(const KernelTraits& kernel) {
  return !kernel.is_library && (hands_over(kernel) || kernel.has_strong_stores);
}

StrongRaces::StrongRaces(const KernelTraits& kernel, const MemoryModel& actual, Time& clock)
    : kernel_(kernel), actual_(actual) {
  if (hands_over(kernel)) intended_.emplace(clock);
}

void StrongRaces::on(const BlockStart& start) {
  if (intended_) intended_->on(start);
  if (start.seat >= open_updates_.size()) open_updates_.resize(start.seat + 1);
  open_updates_[start.seat].clear();
  last_flags_.resize(open_updates_.size());
  last_flags_[start.seat].clear();
}

void StrongRaces::on(const Access& access, std::vector<Conflict>& conflicts) {
  const BlockOrder& order = actual_.block(access.by.seat);
  auto& words = words_.table_for(access);
  for (const unsigned lane : Each(access.by.lanes)) {
    for (unsigned offset = 0; offset < access.bytes; offset += access.element_bytes) {
      const Address address = access.address(lane) + offset;
      const Touch touch{access, lane, address, order.stamp(access, lane), words[address]};
      if (wants_value(access) || (access.writes() && access.action != Action::store &&
                                  touch.word.written_by == Action::store)) {
        check_hand_off(touch, touch.word.write);
        check_hand_off(touch, touch.word.other_update);
      }
      if (access.action != Action::store) check_read(touch);
      if (access.writes()) check_write(touch, conflicts);
    }
  }
  if (access.action == Action::load) open_update(access);
  if (!intended_) return;

  Access meant = access;
  meant.by.lanes &= ~access.stale;
  meant.order = {.scope = Scope::device,
                 .acquires = access.has(use::tested) && !idiom::claims_work(access),
                 .releases = access.writes() && (kernel_.flag_sizes & access.element_bytes) != 0};
  if (meant.order.acquires) intended_->before(meant);
  if (!meant.order.releases) return;
  intended_->after(meant);
  note_releases(meant);
}

bool StrongRaces::is_ordered(const Touch& touch, const ShadowCell& earlier,
                             bool earlier_reads) const {
  const Access& access = touch.access;
  return actual_.block(access.by.seat)
      .follows(earlier, earlier_reads, access.by.thread(touch.lane),
               idiom::needs_no_acquire_fence(access));
}

void StrongRaces::suspect(Hazard hazard, const Touch& touch, Conflict::Side earlier,
                          Reader reader) {
  auto& suspicion = touch.word.suspicion;
  // A late write is the weakest of them: more may yet excuse it.
  if (suspicion &&
      (suspicion->conflict.hazard != Hazard::late_write || hazard == Hazard::late_write))
    return;
  const bool may_be_no_read = touch.access.adds_zero && touch.word.written_by != Action::store;
  suspicion = std::make_unique<Suspicion>(
      Suspicion{{hazard, touch.address, earlier, {touch.stamp, touch.access.writes()}},
                std::move(reader),
                may_be_no_read ? std::optional(touch.access.base) : std::nullopt});
}

StrongRaces::Released& StrongRaces::last_flag_of(const Touch& touch) {
  std::vector<Released>& flags = last_flags_[touch.access.by.seat];
  const unsigned thread = touch.access.by.thread(touch.lane);
  if (thread >= flags.size()) flags.resize(thread + 1);
  return flags[thread];
}

StrongRaces::Reader StrongRaces::reader_of(const Touch& touch) {
  const Threads& by = touch.access.by;
  return {intended_->block(by.seat).told_to(by.thread(touch.lane)), last_flag_of(touch)};
}

void StrongRaces::check_hand_off(const Touch& touch, const ShadowCell& write) {
  const Word& word = touch.word;
  if (word.is_flag || idiom::polls(touch.access) || is_ordered(touch, write, false)) return;
  if (touch.access.is_shared && touch.access.action == Action::load &&
      word.written_by == Action::store && writes_an_array(write)) {
    return suspect(Hazard::lockstep, touch, {write, true}, {});
  }
  // Who has tested a word reads no older value from it afterwards.
  if (!intended_ || word.tested_since_write) return;
  const BlockOrder& meant = intended_->block(touch.access.by.seat);
  const unsigned thread = touch.access.by.thread(touch.lane);
  if (meant.follows(write, false, thread, false)) {
    suspect(Hazard::hand_off, touch, {write, true}, {});
  } else if (touch.access.action == Action::load && word.changes == 1) {
    suspect(Hazard::late_write, touch, {write, true}, reader_of(touch));
  }
}

void StrongRaces::check_read(const Touch& touch) {
  const Access& access = touch.access;
  Word& word = touch.word;
  if (access.action == Action::load && idiom::jumps_pointers(access)) close_update(touch);
  const bool was_known = word.is_tested && word.is_flag == idiom::polls(access);
  if (idiom::polls(access)) {
    word.is_flag = word.polled_since_write = true;
  } else if (access.action == Action::load) {
    word.read = touch.stamp;
    if (intended_ && word.changes == 0) word.reader = reader_of(touch);
  }
  if (!access.has(use::tested)) return;
  word.is_tested = word.tested_since_write = true;
  if (!intended_) return;
  if (!word.released) word.released = std::make_shared<VectorClock>();
  last_flag_of(touch) = word.released;
  if (!was_known) note_signal(word);
}

void StrongRaces::note_releases(const Access& access) {
  for (const unsigned lane : Each(access.by.lanes)) {
    Word& word = words_.table_for(access)[access.address(lane)];
    if (!word.released) word.released = std::make_shared<VectorClock>();
    word.released->join(intended_->released_at(access, access.address(lane)));
    // Any update of a counter may be the one that a waiting thread needs.
    if (word.is_tested || access.action != Action::store) note_signal(word);
  }
}

void StrongRaces::note_signal(const Word& word) {
  signalled_.join(*word.released);
  if (word.is_flag && word.written_by == Action::store) awaited_.join(*word.released);
}

void StrongRaces::check_write(const Touch& touch, std::vector<Conflict>& conflicts) {
  const Access& access = touch.access;
  Word& word = touch.word;
  const bool stores = access.action == Action::store;
  const bool changes = !has_lane(access.unchanged, touch.lane);

  const std::optional<bool> ranked = stores ? close_update(touch) : std::nullopt;
  const bool updates = stores ? ranked && (changes || !*ranked) : changes;
  // Whoever polls a word before it updates it has waited for its turn.
  if (updates && word.is_updated && (stores || word.written_by == Action::store) &&
      !word.polled_since_write && !is_ordered(touch, word.write, false)) {
    conflicts.push_back(
        {Hazard::lost_update, touch.address, {word.write, true}, {touch.stamp, true}});
  }

  Line& line = lines_[access.location];
  if (changes) line.changed.insert(access.base);
  if (stores && access.is_shared) {
    const Address first = access.address(touch.lane);
    line.writes_an_array = line.writes_an_array || line.shared_address.value_or(first) != first;
    line.shared_address = first;
  }
  if (stores && changes && !is_ordered(touch, word.read, true)) {
    if (access.is_shared) {
      suspect(Hazard::lockstep, touch, {word.read, false}, {});
    } else if (intended_ && word.changes == 0 &&
               !intended_->block(access.by.seat)
                    .follows(word.read, true, access.by.thread(touch.lane), false)) {
      suspect(Hazard::late_write, touch, {word.read, false}, word.reader);
    }
  }

  if (!stores && !changes) return;
  if (stores || word.written_by == Action::store) {
    word.other_update = {};
  } else if (word.write.thread != touch.stamp.thread) {
    word.other_update = word.write;
  }
  word.write = touch.stamp;
  word.written_by = access.action;
  word.is_updated = !stores || ranked.has_value();
  word.writes = std::min(word.writes + 1, 2);
  word.changes = std::min(word.changes + changes, 2);
  word.tested_since_write = word.polled_since_write = false;
  word.reader = {};
}

void StrongRaces::open_update(const Access& load) {
  if (!load.has(use::rewritten | use::ranked) || idiom::jumps_pointers(load)) return;
  auto& warps = open_updates_[load.by.seat];
  if (load.by.warp >= warps.size()) warps.resize(load.by.warp + 1);
  OpenUpdates& open = warps[load.by.warp];
  std::shift_right(open.begin(), open.end(), 1);
  open.front().lanes = load.by.lanes;
  open.front().ranks = !load.has(use::rewritten);
  for (const unsigned lane : Each(load.by.lanes)) open.front().addresses[lane] = load.address(lane);
}

/// If the store completes an update: whether that only ranked the old value.
std::optional<bool> StrongRaces::close_update(const Touch& store) {
  auto& warps = open_updates_[store.access.by.seat];
  if (store.access.by.warp >= warps.size()) return std::nullopt;
  std::optional<bool> ranks;
  for (OpenUpdate& open : warps[store.access.by.warp]) {
    if (!has_lane(open.lanes, store.lane) || open.addresses[store.lane] != store.address) continue;
    open.lanes &= ~lane_bit(store.lane);
    ranks = ranks.value_or(true) && open.ranks;
  }
  return ranks;
}

/// One word that is written and read freely is a status. An array is an exchange.
bool StrongRaces::writes_an_array(const ShadowCell& store) const {
  const auto line = lines_.find(store.location);
  return line != lines_.end() && line->second.writes_an_array;
}

/// That of a suspicion which has outlasted all that could excuse it.
std::optional<Hazard> StrongRaces::hazard_of(const Word& word) const {
  if (!word.suspicion || word.is_flag) return std::nullopt;
  const auto& [hazard, address, earlier, later] = word.suspicion->conflict;
  const ShadowCell& write = earlier.writes ? earlier.access : later.access;
  if (hazard == Hazard::late_write) return hazard_of_unflagged_read(word, write);
  // A line that adds zero only now and then is no read.
  const std::optional<Address>& array = word.suspicion->zero_update_in;
  const bool holds = hazard == Hazard::lockstep
                         ? writes_an_array(write)
                         : !array || !lines_.at(later.access.location).changed.contains(*array);
  return holds ? std::optional(hazard) : std::nullopt;
}

/// Chaotic relaxation, a status and a guess that is checked afterwards all read with no order too.
/// But the first writes again, the second is tested, and the third has looked at its flag.
std::optional<Hazard> StrongRaces::hazard_of_unflagged_read(const Word& word,
                                                            const ShadowCell& write) const {
  if (word.changes != 1 || word.written_by != Action::store) return std::nullopt;
  const BlockOrder& grid = intended_->block(0);
  const auto& [told, last_flag] = word.suspicion->reader;
  if (!grid.covers(signalled_, write, false)) {
    const bool went_by_a_flag =
        grid.tells_of(told, write.thread) ||
        (!word.is_tested && word.writes == 1 && grid.tells_of_block(told, write.thread));
    return went_by_a_flag ? std::optional(Hazard::late_write) : std::nullopt;
  }
  const bool has_looked =
      grid.tells_of(told, write.thread) || (last_flag && grid.covers(*last_flag, write, false));
  const bool is_handed_over =
      !word.is_tested && word.writes == 1 && grid.covers(awaited_, write, false);
  return is_handed_over && !has_looked ? std::optional(Hazard::no_wait) : std::nullopt;
}

void StrongRaces::conclude(PerWord<Word>::Table& words, std::vector<Conflict>& conflicts) const {
  const auto first = std::ssize(conflicts);
  for (const auto& [address, word] : words) {
    if (const std::optional<Hazard> hazard = hazard_of(word))
      conflicts.emplace_back(word.suspicion->conflict).hazard = *hazard;
  }
  std::ranges::sort(conflicts.begin() + first, conflicts.end(), {}, [](const Conflict& conflict) {
    return std::tuple(conflict.later.access.time, conflict.later.access.thread, conflict.address);
  });
  words.clear();
}

void StrongRaces::on(const BlockExit& exit, std::vector<Conflict>& conflicts) {
  conclude(words_.shared_of(exit.seat), conflicts);
}

void StrongRaces::on(const LaunchExit& /*exit*/, std::vector<Conflict>& conflicts) {
  for (auto& words : words_.shared) conclude(words, conflicts);
  conclude(words_.global, conflicts);
}

}  // namespace warpcheck::sim
