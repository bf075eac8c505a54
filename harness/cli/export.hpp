// A saved case, in forms that need no warpcheck.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <warpcheck/check.hpp>

namespace warpcheck {

/// Writes Matrix Market files for each call and a reproducer for each case, into `options.out`, and
/// returns their paths. Throws InputError.
std::vector<std::string> export_cases(const std::filesystem::path& case_file,
                                      const Options& options);

}  // namespace warpcheck
