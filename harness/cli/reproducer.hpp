#pragma once

#include <string>
#include <vector>

#include "cases/case_file.hpp"
#include "engine/prepare.hpp"

namespace warpcheck {

/// A CUDA program that holds the calls' data and expected results, with an empty `launch` function
/// whose argument has the fields of a subject's.
std::string reproducer(const CaseFile& file, const Contract& contract, const Operation& operation,
                       const std::vector<PreparedCall>& calls);

}  // namespace warpcheck
