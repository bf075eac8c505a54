// Any CUDA program, under the simulator's checks.
#pragma once

#include <string>
#include <vector>

#include <warpcheck/check.hpp>

namespace warpcheck {

/// Prints findings as they come, writes the report and returns the exit status: with no finding,
/// the program's own, or 3 if it never called CUDA. `memory_limit` is in bytes; 0 leaves the
/// simulator's default.
int run_program(const std::vector<std::string>& words, const Options& options,
                std::uint64_t memory_limit);

}  // namespace warpcheck
