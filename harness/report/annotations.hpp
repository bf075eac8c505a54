#pragma once

#include <string>

#include <warpcheck/report.hpp>

namespace warpcheck {

/// Workflow commands of GitHub Actions: an error for each finding, on its line where that is known,
/// and one if the subject should have run and could not.
std::string to_annotations(const Result& result);

}  // namespace warpcheck
