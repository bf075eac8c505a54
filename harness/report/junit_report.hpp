#pragma once

#include <string>

#include <warpcheck/report.hpp>

namespace warpcheck {

/// The text of `junit.xml`: a test case for each result.
std::string to_junit(const Report& report);

}  // namespace warpcheck
