// What the sweeps of block matrices share.
#pragma once

#include "generators/stored_matrix.hpp"

namespace warpcheck {

/// The block sizes as a dimension: all of them up to 8, and a few beyond.
Dimension block_size_dimension(const std::string& name, const Contract& contract);

/// The size that a recipe gets if it names none: 3, or the nearest that the contract has.
int64_t usual_block_size(const Contract& contract);

/// For Operation::with_smaller_blocks: square ones.
std::vector<Recipe> with_smaller_squares(const Contract& contract, const Recipe& recipe,
                                         const Extents& failing);

/// The "n_var" and "rows" of matrices that are large in two ways at once: more block rows than a
/// grid's second dimension counts, at each of the eight smallest block sizes, and more than 2^20 at
/// the smallest. `row_length` is the fewest blocks that a row stores.
std::vector<Recipe> long_grids(const Contract& contract, int64_t row_length);

/// "one_based", "column_major" and "unsorted".
std::vector<Dimension> layout_dimensions(const Contract& contract);
BlockLayout lay_out(BlockMatrix& a, const Recipe& recipe, Random& random);

/// Whether a varied problem may keep its columns out of order, as it has them.
bool has_unsorted_columns(const BlockMatrix& a);

/// "block sizes: 1 2 4 pass; 3 fails from 4 blocks a row, 5 from 2", from the recipes' "n_var",
/// "n_eqn" and "map_length". `otherwise` says how a shape fails if only recipes without one do.
std::string describe_block_map(const std::vector<Sample>& samples, const std::string& otherwise);

}  // namespace warpcheck
