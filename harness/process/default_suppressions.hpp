#pragma once

#include <string_view>

namespace warpcheck {

/// What Kokkos itself does that is a race, or a copy of an undefined value, and does no harm. Both
/// sides of each race are Kokkos's own code, so a fault in a functor still shows.
inline constexpr std::string_view default_suppressions = R"(
# Lanes outside a narrow sum copy its total into cells that nobody reads.
data-race:^CudaReductionsFunctor::scalar_intra_warp_reduction & CudaReductionsFunctor::scalar_intra_warp_reduction
data-race:^operator= < CudaReductionsFunctor::scalar_intra_warp_reduction & CudaReductionsFunctor::scalar_intra_warp_reduction

# All threads of the last block reset its counter.
data-race:^CudaReductionsFunctor::scalar_inter_block_reduction & ^CudaReductionsFunctor::scalar_inter_block_reduction

# The value of a reduction or a scan is copied word by word, with its padding.
uninitialized-copy:^Kokkos_Cuda_Parallel_*.hpp
uninitialized-copy:^Kokkos_Cuda_ReduceScan.hpp

# A compare-and-swap of a wide value that has only read gives its lock back with no fence.
data-race:desul::Impl::device_atomic_compare_exchange & desul/atomics/*

# Each insertion tests and sets the flag that the map has changed.
data-race:^Kokkos::UnorderedMap::insert & ^Kokkos::UnorderedMap::insert
)";

}  // namespace warpcheck
