#pragma once

#include <filesystem>

#include <warpcheck/report.hpp>

namespace warpcheck {

/// Reads what `to_json` gave. Throws InputError.
Report read_json_report(const std::filesystem::path& file);

}  // namespace warpcheck
