#pragma once

#include <string>

#include <warpcheck/report.hpp>

namespace warpcheck {

/// The text of `report.json`.
std::string to_json(const Report& report);

}  // namespace warpcheck
