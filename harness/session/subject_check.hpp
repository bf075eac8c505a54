// The steps of `check` that other commands share.
#pragma once

#include "engine/search.hpp"

namespace warpcheck {

/// Runs the sweep and the random cases, and reports what fails.
void check_subject(const Target& target, bool name_subject, Result& result);

/// Saves the failure, shrinks and explains it, and adds it to the result.
void report_failure(const Target& target, bool name_subject, const Plan& plan,
                    const FoundFailure& found, Result& result);

}  // namespace warpcheck
