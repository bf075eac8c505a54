// The steps of `check` that other commands share.
#pragma once

#include "engine/search.hpp"

namespace warpcheck {

/// Runs the sweep and the random cases, and pursues what fails.
void check_subject(const Target& target, bool name_subject, Result& result);

/// Saves the failure, shrinks and explains it, and adds it to the result.
void pursue_failure(const Target& target, bool name_subject, const Plan& plan,
                    const Sighting& sighting, Result& result);

}  // namespace warpcheck
