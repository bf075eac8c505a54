// What Kokkos relies on.
#pragma once

#include "Kokkos_Lock.cuh"
#include "scenario.cuh"

/// The teams take turns with one cell of scratch memory.
__global__ void use_scratch(bool releases_early, int* lock, int* scratch, int* out) {
  Kokkos::Impl::cuda_get_scratch_index(lock);
  if (releases_early) Kokkos::Impl::cuda_release_scratch_index(lock);
  out[blockIdx.x] = ++*scratch;
  if (!releases_early) Kokkos::Impl::cuda_release_scratch_index(lock);
}

SCENARIO(kokkos_hands_scratch_memory_on, finds("data-race")) {
  const Ints lock(1, 0), scratch(1, 0), out(4);
  use_scratch<<<4, 1>>>(faulty, lock, scratch, out);
  EXPECT(lock.at(0) == 0 && out.at(3) > 0);
}
