#include "fuzzing/distinct_failures.hpp"

namespace warpcheck {

bool DistinctFailures::add(const Trial& trial, const Trace& trace) {
  Known failure{trial.findings};
  for (const Trace::Hit& hit : trace.hits) {
    if (!pool_->has_reached(hit.counter)) failure.reached.insert(hit.counter);
  }
  if (std::ranges::any_of(known_, [&](const Known& other) { return are_one(failure, other); })) {
    ++repeats_;
    return false;
  }
  known_.push_back(std::move(failure));
  return true;
}

std::set<DistinctFailures::Line> DistinctFailures::lines_of_its_own(const Known& failure) const {
  std::set<Line> lines;
  if (failure.reached.empty()) return lines;
  for (const DeviceCode::Function& function : code_->functions()) {
    const auto next = failure.reached.lower_bound(function.first);
    if (next == failure.reached.end() || *next >= function.first + function.counters) continue;
    for (const protocol::Mark& mark : function.lines) {
      const Counter counter = function.first + mark.counter;
      if (!failure.reached.contains(counter) || pool_->has_reached(counter)) continue;
      lines.emplace(function.files[mark.file], mark.line);
    }
  }
  return lines;
}

bool DistinctFailures::are_one(const Known& a, const Known& b) const {
  const auto alike = [](const Finding& x, const Finding& y) {
    return x.kind == y.kind && x.file == y.file && x.line == y.line;
  };
  if (std::ranges::find_first_of(a.findings, b.findings, alike) == a.findings.end()) return false;
  const std::set<Line> of_a = lines_of_its_own(a);
  const std::set<Line> of_b = lines_of_its_own(b);
  return of_a.empty() || of_b.empty() || std::ranges::find_first_of(of_a, of_b) != of_a.end();
}

}  // namespace warpcheck
