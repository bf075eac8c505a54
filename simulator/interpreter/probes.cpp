#include "interpreter/probes.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <warpcheck/protocol/coverage.hpp>

#include "interpreter/decoder.hpp"
#include "interpreter/launch.hpp"
#include "ptx/error.hpp"
#include "report/findings.hpp"
#include "report/library_call.hpp"

namespace warpcheck::sim {
namespace {

enum class Detail { none, counts, comparisons };
enum Order : std::uint32_t { less, equal, greater, unordered };

Detail wanted_detail() {
  static const Detail detail = [] {
    const char* const value = std::getenv(protocol::variable::probes);
    const std::string_view word = value != nullptr ? value : "";
    return word == "comparisons" ? Detail::comparisons
           : word == "counts"    ? Detail::counts
                                 : Detail::none;
  }();
  return detail;
}

/// The kernels of a model are not the program's.
bool is_measured() { return wanted_detail() != Detail::none && LibraryCall::current() == nullptr; }

struct Tallies {
  std::vector<protocol::Count> counts;
  /// At the index of a comparison's counter for equal operands.
  std::vector<protocol::NearMiss> misses;
  /// The indices in use since the last trace was sent.
  std::vector<std::uint32_t> counted;
  std::vector<std::uint32_t> missed;
};

Tallies& tallies() {
  static auto* const all = new Tallies;
  return *all;
}

void add(std::uint32_t index, std::uint64_t threads) {
  std::uint64_t& value = tallies().counts[index].value;
  if (value == 0 && threads != 0) tallies().counted.push_back(index);
  value += threads;
}

/// An outcome is only seen or not.
void note_outcomes(std::uint32_t first, unsigned outcomes) {
  for (const unsigned outcome : Each(outcomes)) {
    add(first + outcome, tallies().counts[first + outcome].value == 0 ? 1 : 0);
  }
}

void count_block(Warp& /*warp*/, const Instruction& probe, LaneMask lanes) {
  add(probe.mode, std::popcount(lanes));
}

void count_guard(Warp& warp, const Instruction& probe, LaneMask lanes) {
  const LaneMask holds = warp.frame->true_lanes(probe.sources[0]);
  add(probe.mode, std::popcount(lanes & holds));
  add(probe.mode + 1, std::popcount(lanes & ~holds));
}

void watch_predicates(Warp& warp, const Instruction& probe, LaneMask lanes) {
  const LaneMask p = warp.frame->true_lanes(probe.sources[0]);
  const LaneMask q = warp.frame->true_lanes(probe.sources[1]);
  const auto some = [lanes](LaneMask mask) -> unsigned { return (mask & lanes) != 0; };
  note_outcomes(probe.mode,
                some(~p & ~q) | some(~p & q) << 1 | some(p & ~q) << 2 | some(p & q) << 3);
}

/// Integers count as signed, since a range check of an unsigned difference wraps just below it.
template <class T, class Word>
void watch_comparison(Warp& warp, const Instruction& probe, LaneMask lanes) {
  const Word* const left = warp.frame->values<Word>(probe.sources[0]);
  const Word* const right = warp.frame->values<Word>(probe.sources[1]);
  const auto number = [](Word word) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<double>(static_cast<T>(word));
    } else {
      return static_cast<double>(std::bit_cast<T>(word));
    }
  };
  protocol::NearMiss& miss = tallies().misses[probe.mode + equal];
  // Equal operands mark it as unused.
  double least = miss.left == miss.right ? INFINITY : std::abs(miss.left - miss.right);
  unsigned outcomes = 0;
  for (const unsigned lane : Each(lanes)) {
    const double a = number(left[lane]);
    const double b = number(right[lane]);
    outcomes |= 1U << (a < b ? less : a == b ? equal : a > b ? greater : unordered);
    if (a == b || !(std::abs(a - b) < least)) continue;
    if (std::isinf(least)) tallies().missed.push_back(probe.mode + equal);
    least = std::abs(a - b);
    miss.is_real = !std::is_integral_v<T>;
    miss.left = a;
    miss.right = b;
  }
  note_outcomes(probe.mode, outcomes);
}

Handler watcher_of(Type type) {
  using std::uint32_t, std::uint64_t;
  if (type.kind == Type::predicate) return watch_predicates;
  if (type.is_real()) {
    return type.bits == 64 ? watch_comparison<double, uint64_t> : watch_comparison<float, uint32_t>;
  }
  if (type.bits == 64) return watch_comparison<std::int64_t, uint64_t>;
  return type.bits == 32 ? watch_comparison<std::int32_t, uint32_t>
                         : watch_comparison<std::int16_t, uint32_t>;
}

}  // namespace

Probes::Probes(const ptx::Function& function, const ptx::Body& body) {
  if (!is_measured()) return;
  outline_.emplace(function, body);
  first_ = tallies().counts.size();
  for (std::uint32_t counter = 0; counter < outline_->counters; ++counter) {
    tallies().counts.push_back({outline_->id, counter});
    tallies().misses.push_back({outline_->id, counter});
  }
}

void Probes::emit(Decoder& decoder, std::size_t statement) const {
  if (!outline_) return;
  const Outline::Site& site = outline_->sites[statement];
  const ptx::Statement& written = decoder.statement();
  const auto probe = [&](Handler run, std::uint32_t counter, std::initializer_list<Operand> reads) {
    decoder.emit(run, Taint::handled, {}, reads).mode = first_ + counter;
  };
  if (site.leads_block) probe(count_block, site.block, {});
  if (site.guard) probe(count_guard, *site.guard, {decoder.source(*written.guard, pred)});
  if (!site.outcomes || wanted_detail() != Detail::comparisons) return;
  try {
    const Type type = *type_of(written);
    probe(watcher_of(type), *site.outcomes, {decoder.source(1, type), decoder.source(2, type)});
  } catch (const ptx::Error&) {
    return;  // The statement itself is refused next, and says why.
  }
}

void send_trace(const Launch& launch) {
  if (!is_measured()) return;
  Tallies& all = tallies();
  protocol::LaunchTrace trace{launch.shape.blocks(), launch.shape.threads(), launch.executed};
  for (const std::uint32_t index : std::exchange(all.missed, {})) {
    if (all.counts[index].value == 0) trace.misses.push_back(all.misses[index]);
    all.misses[index].left = all.misses[index].right = 0;
  }
  for (const std::uint32_t index : std::exchange(all.counted, {})) {
    trace.counts.push_back(all.counts[index]);
    all.counts[index].value = 0;
  }
  send_record(std::move(trace));
}

}  // namespace warpcheck::sim
