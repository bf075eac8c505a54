// The two halves of warpcheck_add_test that run in the test program.
#pragma once

#include <string>
#include <vector>

#include <warpcheck/check.hpp>

namespace warpcheck {

/// A CMake script that adds the program's tests: one for each subject and device, and one more for
/// each saved case in `case_paths` (files, or folders of them). Each gets the properties in the
/// variable `more_properties` too.
std::string ctest_script(const std::string& prefix, const std::vector<std::string>& case_paths,
                         const Options& options);

/// Runs one of those tests, on a saved case if `case_file` is not empty. Returns the exit status,
/// which is 77 for a test that needs what this machine or this run does not have.
int run_ctest_test(const std::string& case_file, Options options);

}  // namespace warpcheck
