#pragma once

#include <filesystem>

#include <warpcheck/report.hpp>

namespace warpcheck {

/// Reads what `write_json_report` wrote. Throws InputError.
Report read_json_report(const std::filesystem::path& file);

}  // namespace warpcheck
