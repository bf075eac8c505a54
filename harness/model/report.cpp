#include <warpcheck/report.hpp>

#include <algorithm>
#include <array>

namespace warpcheck {
namespace {

constexpr auto kind_names = std::to_array<std::string_view>(
    {"wrong-value", "misrouted", "non-finite", "unwritten-output", "input-modified", "refused",
     "not-refused", "memory-kind", "out-of-bounds", "misaligned", "use-after-free", "uninitialized",
     "data-race", "stream-race", "bad-sync", "cuda-error", "crash", "hang", "misuse"});
static_assert(kind_names.size() == static_cast<std::size_t>(Kind::misuse) + 1);

}  // namespace

std::string_view name_of(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

std::string_view name_of(Device device) { return device == Device::sim ? "sim" : "gpu"; }

std::string_view name_of(Verdict verdict) {
  return verdict == Verdict::pass ? "pass" : verdict == Verdict::fail ? "fail" : "not-run";
}

std::optional<Kind> kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kind_names, name);
  if (found == kind_names.end()) return std::nullopt;
  return static_cast<Kind>(found - kind_names.begin());
}

bool Result::shows(Kind kind) const {
  return std::ranges::any_of(failures, [&](const Failure& failure) {
    return std::ranges::count(failure.findings, kind, &Finding::kind) > 0;
  });
}

int Report::exit_status() const {
  if (std::ranges::count(results, Verdict::fail, &Result::verdict) > 0) return exit_status::finding;
  const bool ran = std::ranges::count(results, Verdict::pass, &Result::verdict) > 0;
  const bool blocked = std::ranges::any_of(results, &Result::blocked);
  return complete && ran && !blocked ? exit_status::passed : exit_status::could_not_run;
}

}  // namespace warpcheck
