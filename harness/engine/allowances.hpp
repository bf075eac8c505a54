// Failures that may be by design, and the contract calls that would allow for them.
#pragma once

#include "engine/runner.hpp"

namespace warpcheck {

/// Whether some entry is so small or so large that a floor or a threshold may meet it.
bool has_extreme_magnitudes(const Case& calls);

/// A call explains a failure if, with that call, neither this case nor a sample of others fails.
class Allowances {
 public:
  explicit Allowances(const Target& target) : target_(target) {}

  /// Gives each finding about values the call that explains it, if one does, in `explained_by` and
  /// in its message.
  void name_for(const Case& calls, Trial& trial);

 private:
  const Target& target_;
  /// Whether the sample bears a call out, with blocks up to some size.
  std::map<std::pair<std::string, int64_t>, bool> samples_;
};

/// Removes the findings that the subject would not draw if it made that call.
void allow_for(const std::string& call, const Contract& contract, const Case& calls, Trial& trial);

inline constexpr const char* magnitudes_call = "magnitudes(lo, hi)";

}  // namespace warpcheck
