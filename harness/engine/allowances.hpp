// Failures that may be by design, and the contract calls that would allow for them.
#pragma once

#include "engine/runner.hpp"

namespace warpcheck {

/// Whether some entry is so small or so large that a floor or a threshold may meet it.
bool has_extreme_magnitudes(const Case& calls);

/// Gives each finding about values the call that explains it, if one does, in `explained_by` and
/// in its message. It runs similar cases to be sure.
void name_allowance(const Contract& contract, Runner& runner, const Case& calls, Trial& trial);

/// Removes the findings that the subject would not draw if it made that call.
void allow_for(const std::string& call, const Contract& contract, const Case& calls, Trial& trial);

inline constexpr const char* magnitudes_call = "magnitudes(lo, hi)";

}  // namespace warpcheck
