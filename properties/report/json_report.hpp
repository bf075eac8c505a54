#pragma once

#include <filesystem>

#include <warpcheck/report.hpp>

namespace warpcheck {

/// Writes FOLDER/report.json.
void write_json_report(const Report& report, const std::filesystem::path& folder);

}  // namespace warpcheck
