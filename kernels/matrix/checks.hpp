#pragma once

#include <cstdint>

#include <warpcheck/kernels/block_matrix.hpp>

namespace warpcheck::kernels {

/// Throws InvalidArgument for a shape that no matrix has, with indices up to `largest_index`.
void check_counts(const BlockShape& shape, std::uint64_t largest_index);

}  // namespace warpcheck::kernels
