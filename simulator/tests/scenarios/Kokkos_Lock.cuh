// A lock with no fence, under the names by which the simulator knows the one of Kokkos.
#pragma once

namespace Kokkos::Impl {

__device__ inline void cuda_get_scratch_index(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
}

__device__ inline void cuda_release_scratch_index(int* lock) { *lock = 0; }

}  // namespace Kokkos::Impl
