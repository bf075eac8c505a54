#pragma once

#include "interpreter/launch.hpp"
#include "report/settings.hpp"

namespace warpcheck::sim::card {

/// What the program is told. Cases are told of few, so that a grid sized by the card is quick and
/// its loops go round more than once. As many blocks can be resident either way.
inline unsigned stated_multiprocessors() { return settings().runs_cases ? 4 : multiprocessors; }

}  // namespace warpcheck::sim::card
