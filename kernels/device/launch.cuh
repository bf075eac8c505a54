// Sizing and starting launches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <warpcheck/kernels/device_vector.hpp>

#include "memory/arguments.hpp"
#include "memory/fill.hpp"

namespace warpcheck::kernels {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }
constexpr int whole_warps(std::int64_t threads) { return ceil_div(threads, warp_size) * warp_size; }

/// "CTA" stands for thread block throughout, as "block" means a block of the matrix.
struct Grid {
  std::int64_t ctas;
  int threads;
  std::size_t shared_bytes = 0;
};

/// A thread for each of `items`, at least one, in CTAs that are no larger than those need.
inline Grid thread_per_item(std::int64_t items, int max_threads = 256) {
  const int threads = whole_warps(std::min<std::int64_t>(items, max_threads));
  return {ceil_div(items, threads), threads};
}

/// Unlike <<<>>> with cudaGetLastError, this neither takes nor clears an error of the caller's.
template <class Arguments>
void launch(const char* name, void (*kernel)(Arguments), Grid grid, cudaStream_t stream,
            Arguments arguments) {
  if (grid.ctas > INT32_MAX) {
    throw Unsupported(
        sentence(name, " would need ", grid.ctas, " thread blocks; split the problem"));
  }
  void* parameters[] = {&arguments};
  check_cuda(cudaLaunchKernel(kernel, dim3(grid.ctas), dim3(grid.threads), parameters,
                              grid.shared_bytes, stream),
             name);
}

/// Calls `use` with std::integral_constant<int, value>, for a value from First to Last.
template <int First, int Last, class Use>
void with_constant(int value, const Use& use) {
  if (value == First) {
    use(std::integral_constant<int, First>{});
  } else if constexpr (First < Last) {
    with_constant<First + 1, Last>(value, use);
  }
}

/// Divides a thread's index by a number up to 1024, with one multiplication.
struct SmallDivisor {
  unsigned value;
  unsigned reciprocal;

  static SmallDivisor of(std::int64_t value) {
    return {static_cast<unsigned>(value), static_cast<unsigned>(ceil_div(1 << 20, value))};
  }
  __device__ unsigned quotient(unsigned index) const { return index * reciprocal >> 20; }
  __device__ unsigned remainder(unsigned index) const { return index - quotient(index) * value; }
};

/// The launch's dynamic shared memory.
template <class T>
__device__ T* shared_array() {
  extern __shared__ double shared_memory[];
  return reinterpret_cast<T*>(shared_memory);
}

}  // namespace warpcheck::kernels
