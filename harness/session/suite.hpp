// The tests of a project that says warpcheck_simulate_tests(). `options.out` is the suite's folder.
#pragma once

#include <string>
#include <vector>

#include <warpcheck/check.hpp>

namespace warpcheck {

/// Runs one under the simulator. Unless there is a finding, or something cannot be simulated, it
/// ends as the test does, and prints nothing of its own.
int run_suite_test(const std::string& name, const std::vector<std::string>& words,
                   const Options& options, std::uint64_t memory_limit);

/// Joins the reports of the tests that this run of CTest has made. Fails if any has a finding or
/// could not be simulated, whatever CTest made of that. If it has run no test, as under
/// --rerun-failed, the last verdict stands.
int summarize_suite(const Options& options);

/// Fails if no test of that summary has used CUDA.
int require_cuda_in_suite(const Options& options);

/// Lets a test program list its tests, though it may need a driver even to start.
int list_suite_tests(const std::vector<std::string>& words, const Options& options);

}  // namespace warpcheck
