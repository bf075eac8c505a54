// A finding's own fields in `report.json`.
#pragma once

#include <warpcheck/report.hpp>

#include "cases/json_numbers.hpp"

namespace warpcheck {

/// Without the fields that are not known.
Json json_of(const Finding& finding);

/// Throws InputError, and the exceptions of the JSON library.
Finding read_finding(const Json& json);

}  // namespace warpcheck
