#pragma once

#include <string>

#include <warpcheck/report.hpp>

namespace warpcheck {

/// The text of `report.html`, which has no script and loads nothing.
std::string to_html(const Report& report);

}  // namespace warpcheck
