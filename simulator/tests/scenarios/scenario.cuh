// A scenario is a small CUDA program with a fault that can be switched off. run_scenarios runs it
// both ways: the faulty program must give just the findings that it declares, and its clean twin
// none at all, with right results.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "expectation.hpp"

#define SCENARIO(name, expectation)                                           \
  static void name(bool faulty);                                              \
  static const bool name##_is_known = add_scenario(#name, expectation, name); \
  static void name([[maybe_unused]] bool faulty)

/// Ends the program unless the condition holds. A faulty program may fail these.
#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK(...) EXPECT((__VA_ARGS__) == cudaSuccess)

/// Device memory, undefined unless it is given values.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size) : size_(size) { CHECK(cudaMalloc(&data_, size * sizeof(T))); }
  DeviceArray(size_t size, T value) : DeviceArray(std::vector<T>(size, value)) {}
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    CHECK(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
    CHECK(cudaStreamSynchronize(nullptr));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  operator T*() const { return data_; }
  T* get() const { return data_; }

  /// Waits for the device.
  T at(size_t index) const { return values()[index]; }
  std::vector<T> values() const {
    std::vector<T> host(size_);
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(host.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

using Ints = DeviceArray<int>;

inline std::vector<int> counting(int size) {
  std::vector<int> values(size);
  for (int i = 0; i < size; ++i) values[i] = i;
  return values;
}

constexpr unsigned whole_warp = 0xffffffff;

__device__ inline int thread_in_grid() { return blockIdx.x * blockDim.x + threadIdx.x; }

static __global__ void fill(int* out, int value) { out[thread_in_grid()] = value; }
static __global__ void increment(const int* in, int* out) {
  out[thread_in_grid()] = in[thread_in_grid()] + 1;
}
