// What a large code does to `warpcheck run`. Each argument names a piece of work. The tests look
// for the comments at the ends of lines.

#include <unistd.h>

#include <string>

namespace Kokkos {

/// Has the name and the harmless race of the real one.
struct UnorderedMap {
  __device__ void insert() const {
    if (*modified == 0) *modified = 1;
  }

  int* modified;
};

}  // namespace Kokkos

namespace app {

template <class... Policies>
struct ExecutionPolicyWithALongName {};

__device__ void count(int* total) {
  ++*total;  // counts
}

template <class Policy>
__global__ void sum(int* total) {
  count(total);
}

__global__ void fill_map(Kokkos::UnorderedMap map, bool peeks, int* out) {
  if (peeks) out[blockIdx.x] = *map.modified;
  map.insert();
}

__global__ void stop() { __trap(); }

}  // namespace app

/// Tells the parent that it has started, and waits until that is long gone.
void outlive_parent() {
  const pid_t parent = getppid();
  close(STDOUT_FILENO);
  while (getppid() == parent) usleep(1000);
  usleep(200'000);
}

int main(int argc, char** argv) {
  using namespace app;
  using Long = ExecutionPolicyWithALongName<char, short, int, long, float, double>;
  int* cells = nullptr;
  cudaMalloc(&cells, 3 * sizeof(int));
  cudaMemset(cells, 0, 3 * sizeof(int));
  for (int i = 1; i < argc; ++i) {
    const std::string work = argv[i];
    if (work == "outlive") outlive_parent();
    if (work == "sums") {
      sum<ExecutionPolicyWithALongName<Long, Long, Long>><<<2, 1>>>(cells);
      sum<float><<<2, 1>>>(cells);
      sum<double><<<2, 1>>>(cells);
    }
    if (work == "map" || work == "peek") fill_map<<<2, 1>>>({cells}, work == "peek", cells + 1);
    if (work == "memset") cudaMemset(cells, 0, 4 * sizeof(int));
    if (work == "trap") stop<<<1, 1>>>();
  }
  cudaFree(cells);
}
