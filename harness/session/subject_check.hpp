// The step of `check` that other commands share.
#pragma once

#include "engine/search.hpp"

namespace warpcheck {

/// Runs the sweep and the random cases, and reports what fails.
void check_subject(const Target& target, bool name_subject, Result& result);

}  // namespace warpcheck
