// Describes device code before any of it runs, so that what never runs is known too.
#pragma once

#include "interpreter/module.hpp"

namespace warpcheck::sim {

bool survey_is_wanted();

/// Sends a record for each function of the module.
void send_survey(const Module& module);

}  // namespace warpcheck::sim
