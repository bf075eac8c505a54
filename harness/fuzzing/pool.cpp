#include "fuzzing/pool.hpp"

#include <bit>
#include <cmath>

namespace warpcheck {
namespace {

constexpr std::size_t most_misses = 24;
constexpr std::size_t most_promising = 64;
/// A larger case, whose file takes a megabyte or so, is kept only if it reaches new code.
constexpr int64_t most_work_for_grades = 8'000;
constexpr std::uint64_t cheap = 20'000;
constexpr int turns_for_new_code = 96;
constexpr std::uint64_t children_until_stale = 32;

/// A feature is a counter and one of these, plus a grade below 256.
enum Aspect : std::uint64_t { reached, repeated, nearly_below, nearly_above, launched };

std::uint64_t feature(Counter counter, Aspect aspect, std::uint64_t grade = 0) {
  return std::uint64_t{counter} << 32 | aspect << 24 | grade;
}

/// The order of magnitude, up to a limit beyond which larger cases would only be slower.
std::uint64_t grade_of(std::uint64_t count) { return std::min<int>(std::bit_width(count), 12); }

}  // namespace

std::vector<std::uint64_t> Pool::features_of(const Trace& trace) const {
  std::vector<std::uint64_t> features;
  for (const auto& [counter, count] : trace.hits) {
    features.push_back(feature(counter, reached));
    if (count > 1) features.push_back(feature(counter, repeated, grade_of(count) / 2));
  }
  for (const auto& [kernel, blocks, threads] : trace.shapes) {
    features.push_back(feature(kernel, launched, (threads + 31) / 32 << 8 | grade_of(blocks)));
  }
  for (const protocol::NearMiss& miss : trace.misses) {
    if (miss.is_real || has_reached(miss.counter)) continue;
    const auto distance =
        static_cast<std::uint64_t>(std::min(std::abs(miss.left - miss.right), 1e9));
    const Aspect side = miss.left < miss.right ? nearly_below : nearly_above;
    features.push_back(feature(miss.counter, side, grade_of(distance)));
  }
  return features;
}

Pool::Entry* Pool::find(std::uint64_t serial) {
  const auto found = std::ranges::lower_bound(entries_, serial, {}, &Entry::serial);
  return found != entries_.end() && found->serial == serial ? &*found : nullptr;
}

Pool::Entry* Pool::owner_of(Counter counter) {
  return find(owners_.at(feature(counter, reached)).serial);
}

/// An entry may be a dead end, as when it is too degenerate to be steered further. After many
/// children it therefore gives way to one that reaches all of its code, even at twice the cost.
bool Pool::may_succeed(const Entry& parent, const Trace& trace, std::uint64_t cost) const {
  if (parent.children < children_until_stale || parent.code.empty()) return false;
  return std::ranges::all_of(parent.code, [&](Counter counter) {
    return cost <= 2 * owners_.at(feature(counter, reached)).cost &&
           std::ranges::find(trace.hits, counter, &Trace::Hit::counter) != trace.hits.end();
  });
}

std::optional<std::uint64_t> Pool::offer(Input input, const Trace& trace,
                                         std::optional<std::uint64_t> parent) {
  const std::uint64_t cost = 2'000 * input.calls.size() +
                             static_cast<std::uint64_t>(work(input.calls)) + trace.instructions;
  Entry entry{++serials_, nullptr, {}, cost};
  // Only a recipe can be steered in its sizes, so an input without one displaces no other.
  const bool may_displace = input.recipe.has_value();
  const bool is_large = work(input.calls) > most_work_for_grades;
  bool succeeds = false;
  if (Entry* const from = parent ? find(*parent) : nullptr) {
    ++from->children;
    from->spent += cost;
    succeeds = !is_large && may_succeed(*from, trace, cost);
  }
  for (const std::uint64_t each : features_of(trace)) {
    const bool is_code = static_cast<std::uint32_t>(each) == reached;
    const auto counter = static_cast<Counter>(each >> 32);
    if (is_large && !is_code) continue;
    const auto [place, is_new] = owners_.try_emplace(each, Owner{entry.serial, cost});
    Owner& owner = place->second;
    if (!is_new) {
      const bool inherits = succeeds && owner.serial == parent;
      if (!may_displace || (!inherits && 4 * cost >= 3 * owner.cost)) continue;
      Entry& displaced = *find(owner.serial);
      --displaced.owned;
      if (is_code) std::erase(displaced.code, counter);
    }
    owner = {entry.serial, std::min(cost, owner.cost)};
    ++entry.owned;
    if (is_code) entry.code.push_back(counter);
  }
  std::optional<Counter> new_code;
  for (const Trace::Hit& hit : trace.hits) {
    if (cases_reaching_[hit.counter]++ == 0) new_code = reached_.emplace_back(hit.counter);
  }
  if (entry.owned == 0) return std::nullopt;

  entry.misses = trace.misses;
  std::ranges::stable_sort(entry.misses, {},
                           [&](auto& miss) { return cases_reaching_[miss.counter]; });
  entry.misses.resize(std::min(entry.misses.size(), most_misses));
  entry.misses.shrink_to_fit();
  if (input.recipe) input.calls.clear();
  entry.input = std::make_shared<const Input>(std::move(input));
  std::erase_if(entries_, [](const Entry& each) { return each.owned == 0; });
  entries_.push_back(std::move(entry));
  if (new_code) promising_.emplace_front(*new_code, turns_for_new_code);
  if (promising_.size() > most_promising) promising_.pop_back();
  return serials_;
}

std::optional<Pool::Choice> Pool::choose(Random& random) {
  if (entries_.empty()) return std::nullopt;
  Entry* entry = nullptr;
  if (!promising_.empty() && random.one_in(2)) {
    entry = owner_of(promising_.front().first);
    if (--promising_.front().second == 0) promising_.pop_front();
  } else if (random.one_in(2)) {
    // Code that few cases reach is the likeliest to lie on the way to more.
    const auto some = [&] { return random.pick(reached_); };
    entry = owner_of(std::ranges::min({some(), some(), some(), some(), some(), some()}, {},
                                      [&](Counter counter) { return cases_reaching_[counter]; }));
    // A costly owner gets the time of a cheap one, and so fewer turns.
    if (random.bits() % entry->cost > cheap) entry = nullptr;
  }
  // Otherwise all get about the same time, and so the cheap ones more turns.
  const auto any = [&] { return &entries_[random.integer(0, std::ssize(entries_) - 1)]; };
  if (entry == nullptr) entry = std::ranges::min({any(), any(), any(), any()}, {}, &Entry::spent);

  Choice choice{entry->serial, entry->input};
  if (!entry->misses.empty() && random.one_in(2)) {
    const auto& misses = entry->misses;
    choice.miss = std::ranges::min({random.pick(misses), random.pick(misses), random.pick(misses)},
                                   {}, [&](auto& miss) { return cases_reaching_[miss.counter]; });
    // What many other cases meet may be the part of a conjunction that this one lacks.
    if (random.one_in(2)) choice.miss = random.pick(misses);
  }
  return choice;
}

}  // namespace warpcheck
