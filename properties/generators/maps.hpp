// Which shapes or sizes fail, in a line.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

/// "block sizes: 1 2 4 pass; 3 fails from 4 blocks a row, 5 from 2", from the recipes' "n_var",
/// "n_eqn" and "map_length". `otherwise` says how a shape fails if only recipes without one do.
std::string describe_block_map(const std::vector<Sample>& samples, const std::string& otherwise);

/// "sizes: fails at n = 2; passes at 1, 3 to 130", from one dimension of the recipes.
std::string describe_size_map(const std::vector<Sample>& samples, const std::string& dimension,
                              const std::string& name);

}  // namespace warpcheck
