// What becomes of a failure, from the moment that it is seen.
#pragma once

#include <filesystem>

#include "engine/known_failures.hpp"

namespace warpcheck {

class FailureReporter {
 public:
  FailureReporter(const Target& target, bool name_subject, Result& result)
      : target_(target), name_subject_(name_subject), result_(result), known_(target) {}

  /// Unless it is a known one: prints it, saves it, shrinks and explains it, prints it in full, and
  /// adds it to the result. Says whether there is room for more.
  bool report(const Plan& plan, const FoundFailure& found);

  /// Saves a case that an interrupt has cut short.
  void save_interrupted(const Case& calls);

  /// Then a map would show the order of the cases, not their shapes.
  bool needs_earlier_calls() const { return needs_earlier_calls_; }
  const Extents& last_failure() const { return last_failure_; }

 private:
  std::filesystem::path folder(const char* name) const;
  void announce(const Trial& trial, const std::filesystem::path& file) const;
  std::filesystem::path save_as_seen(const Counterexample& seen) const;
  void add(const Counterexample& counterexample);

  const Target& target_;
  bool name_subject_;
  Result& result_;
  KnownFailures known_;
  int investigations_ = 0;
  bool needs_earlier_calls_ = false;
  Extents last_failure_;
};

}  // namespace warpcheck
