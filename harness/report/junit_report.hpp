#pragma once

#include <filesystem>
#include <string>

#include <warpcheck/report.hpp>

namespace warpcheck {

/// The text of `junit.xml`: a test case for each result.
/// `folder` is where the file goes.
std::string to_junit(const Report& report, const std::filesystem::path& folder);

}  // namespace warpcheck
