// A program for `warpcheck run`: scale THREADS STATUS runs THREADS threads over 8 elements. With no
// arguments it skips its work, as a test does.

#include <cstdio>
#include <cstdlib>

__global__ void scale(float* data) { data[threadIdx.x] *= 2; }

int main(int argc, char** argv) {
  if (argc == 1) return 0;
  float* data = nullptr;
  if (cudaMalloc(&data, 8 * sizeof(float)) != cudaSuccess) return 9;
  cudaMemset(data, 0, 8 * sizeof(float));
  scale<<<1, std::atoi(argv[1])>>>(data);
  cudaFree(data);
  std::puts("scaled");
  return std::atoi(argv[2]);
}
