// The snippets of races.md and simulator.md. The argument names one, or is "correct" for all that
// draw no finding.

#include <cuda_runtime.h>

#include <string>

namespace {

__global__ void rotate(int* y) {
  __shared__ int cells[64];
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();  // without it, the read races with the next thread's write
  y[threadIdx.x] = cells[(threadIdx.x + 1) % 64];
}

__global__ void substitute(volatile int* ready, int* x) {
  const int row = blockIdx.x;
  int sum = 1;
  if (row > 0) {
    while (!ready[row - 1]) {
    }
    __threadfence();  // acquire: after the flag is seen
    sum += x[row - 1];
  }
  x[row] = sum;
  __threadfence();  // release: before the flag is set
  ready[row] = 1;
}

__global__ void in_step(int* y) {
  __shared__ volatile int cells[32];
  const int lane = threadIdx.x;
  cells[lane] = lane;
  __syncwarp();
  if (lane < 16) cells[lane] += cells[lane + 16];
  if (lane < 8) cells[lane] += cells[lane + 8];  // a race: it needs __syncwarp() before it
  __syncwarp();
  y[lane] = cells[lane];
}

__device__ unsigned done;

__global__ void last_block(volatile int* parts, int* total) {
  parts[blockIdx.x] = 1;
  __threadfence();
  if (atomicAdd(&done, 1) == gridDim.x - 1) {
    for (int i = 0; i < gridDim.x; ++i) *total += parts[i];  // not a race
    done = 0;                                                // nor is this
  }
}

__global__ void relax(volatile int* x) {
  const int i = threadIdx.x + 1;
  x[i] = (x[i - 1] + x[i + 1]) / 2;  // chaotic relaxation, or a missing barrier?
}

struct Pivot {
  double value;
  int row;
};

__global__ void start_pivot(Pivot* pivots) {
  Pivot pivot{};  // without {}, pivot.row may be stored undefined
  pivot.value = 1;
  pivots[threadIdx.x] = pivot;
}

__global__ void fill(int* x) { x[threadIdx.x] = 1; }
__global__ void use(int* x) { x[threadIdx.x] += 1; }

void hand_over(int* x) {
  cudaStream_t first, second;
  cudaEvent_t filled;
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&filled);
  fill<<<1, 32, 0, first>>>(x);
  cudaEventRecord(filled, first);
  cudaStreamWaitEvent(second, filled);  // without it, a stream-race
  use<<<1, 32, 0, second>>>(x);
  cudaDeviceSynchronize();
}

int read_on_host() {
  int* x;
  cudaMallocManaged(&x, 32 * sizeof(int));
  fill<<<1, 32>>>(x);
  cudaDeviceSynchronize();  // without it, a stream-race
  const int first = x[0];
  cudaFree(x);
  return first;
}

}  // namespace

int main(int, char** argv) {
  constexpr size_t bytes = 128 * sizeof(int);
  int* cells;
  cudaMalloc(&cells, bytes);
  const auto zeros = [&] {
    cudaMemset(cells, 0, bytes);
    return cells;
  };
  if (argv[1] == std::string("in_step")) {
    in_step<<<1, 32>>>(zeros());
  } else {
    rotate<<<1, 64>>>(zeros());
    substitute<<<8, 1>>>(zeros(), cells + 8);
    last_block<<<8, 1>>>(zeros(), cells + 8);
    relax<<<1, 64>>>(zeros());
    start_pivot<<<1, 8>>>(reinterpret_cast<Pivot*>(cells));
    hand_over(zeros());
  }
  cudaFree(cells);
  return read_on_host() == 1 ? 0 : 8;
}
