// Correct programs that use much of the language.
#pragma once

#include <cmath>

#include "scenario.cuh"

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int corners() const = 0;
};
struct Triangle : Shape {
  __device__ int corners() const override { return 3; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int negated(int n) { return -n; }
__device__ int (*functions[])(int) = {fibonacci, negated};

__global__ void call_indirectly(int* out) {
  const int lane = threadIdx.x;
  Shape* const shape = lane % 2 == 0 ? static_cast<Shape*>(new Triangle) : new Square;
  out[lane] = 1000 * shape->corners() + functions[lane / 11](lane);
  delete shape;
}

SCENARIO(virtual_recursive_and_indirect_calls, runs_clean()) {
  const Ints out(12);
  call_indirectly<<<1, 12>>>(out);
  EXPECT(out.at(10) == 3055 && out.at(9) == 4034 && out.at(11) == 3989);
}

__global__ void multiply_add_pairs(float2 a, float2 b, float2* out) {
#if __CUDA_ARCH__ >= 1000
  *out = __ffma2_rn(a, b, __fadd2_rn(a, b));
#else
  *out = {a.x * b.x + (a.x + b.x), a.y * b.y + (a.y + b.y)};
#endif
}

SCENARIO(arithmetic_on_pairs, runs_clean()) {
  const DeviceArray<float2> out(1);
  multiply_add_pairs<<<1, 1>>>({2, 3}, {5, -7}, out);
  EXPECT(out.at(0).x == 17 && out.at(0).y == -25);
}

__global__ void jump_through_table(int* out) {
  int value = 0;
  asm("{\n targets: .branchtargets even, odd;\n brx.idx %1, targets;\n"
      "even: mov.u32 %0, 10;\n bra done;\n odd: mov.u32 %0, 11;\n done:\n }"
      : "=r"(value)
      : "r"(threadIdx.x % 2));
  out[threadIdx.x] = value;
}

SCENARIO(jump_table, runs_clean()) {
  const Ints out(32);
  jump_through_table<<<1, 32>>>(out);
  EXPECT(out.at(2) == 10 && out.at(3) == 11);
}

template <class T>
__host__ __device__ void evaluate_library(T x, T* out) {
  const T results[] = {
      std::sin(x),           std::cos(1000000 * x), std::tan(x),      std::exp(x),
      std::log(x),           std::pow(x, T(2.5)),   std::sqrt(x),     std::cbrt(x),
      std::atan2(x, T(3)),   std::tanh(x),          std::erf(x),      std::lgamma(x + 3),
      std::fmod(x, T(0.25)), std::hypot(x, T(4)),   std::ldexp(x, 9), std::round(x)};
  for (int i = 0; i < 16; ++i) out[i] = results[i];
}

template <class T>
__global__ void call_library(T* out) {
  evaluate_library(T(0.375) * (threadIdx.x + 1), out + 16 * threadIdx.x);
}

template <class T>
void compare_library_with_host(T tolerance) {
  const DeviceArray<T> out(16 * 32);
  call_library<<<1, 32>>>(out.get());
  const std::vector<T> got = out.values();
  for (int lane = 0; lane < 32; ++lane) {
    T expected[16];
    evaluate_library(T(0.375) * (lane + 1), expected);
    for (int i = 0; i < 16; ++i) {
      EXPECT(std::abs(got[16 * lane + i] - expected[i]) <= tolerance * std::abs(expected[i]));
    }
  }
}

SCENARIO(mathematical_functions, runs_clean()) {
  compare_library_with_host(1e-6F);
  compare_library_with_host(2e-15);
}

__global__ void print_values(const char* word) {
  printf("<%d|%5.2f|%s|%llx|%c|%-3u|%%>\n", -7, 2.5F, word ? word : "word", 1ULL << 40, 'z',
         threadIdx.x);
}

SCENARIO(device_printf, runs_clean()) {
  prints("<-7| 2.50|word|10000000000|z|1  |%>");
  print_values<<<1, 2>>>(nullptr);
  CHECK(cudaDeviceSynchronize());
}

__device__ int target = 5;
__device__ int* pointer_to_target = &target;
__managed__ int managed_total = 100;

struct Table {
  char scale;
  double entries[6];
};

__global__ void use_variables(const __grid_constant__ Table table) {
  const int index = threadIdx.x + 2 * threadIdx.y + blockIdx.z;
  atomicAdd(&managed_total,
            *pointer_to_target * table.scale * static_cast<int>(table.entries[index]));
}

SCENARIO(variables_and_struct_parameters, runs_clean()) {
  managed_total += 1;
  use_variables<<<dim3(1, 1, 2), dim3(2, 2)>>>({2, {1, 2, 3, 4, 5, 6}});
  CHECK(cudaDeviceSynchronize());
  EXPECT(managed_total == 101 + 5 * 2 * (10 + 14));
}

__global__ void __launch_bounds__(128) use_much_shared_memory(int* out) {
  extern __shared__ int much[];
  much[20000 + threadIdx.x] = 1;
  out[threadIdx.x] = much[20000 + threadIdx.x];
}

SCENARIO(occupancy_and_attributes, runs_clean()) {
  cudaFuncAttributes attributes{};
  CHECK(cudaFuncGetAttributes(&attributes, use_much_shared_memory));
  EXPECT(attributes.maxThreadsPerBlock == 128 && attributes.maxDynamicSharedSizeBytes == 49152);
  int grid = 0;
  int block = 0;
  CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, use_much_shared_memory));
  EXPECT(block == 128 && grid > 0);
  const Ints out(128);
  CHECK(cudaFuncSetAttribute(use_much_shared_memory, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             100000));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&grid, use_much_shared_memory, 128, 100000));
  EXPECT(grid == 2);
  use_much_shared_memory<<<1, 128, 100000>>>(out);
  EXPECT(out.at(127) == 1);
}
