// Which threads may use a word with plain loads and stores after others have changed it atomically.
#pragma once

#include "scenario.cuh"

/// As in CUDA's own example, a plain store makes the counter ready for the next launch.
__global__ void count_and_reset(unsigned resetter, unsigned* arrived) {
  __shared__ unsigned ticket;
  __threadfence();
  if (threadIdx.x == 0) ticket = atomicInc(arrived, gridDim.x);
  __syncthreads();
  if (ticket == resetter && threadIdx.x == blockDim.x - 1) *arrived = 0;
}

SCENARIO(last_block_resets_the_counter, finds("data-race")) {
  const DeviceArray<unsigned> arrived(1, 0U);
  count_and_reset<<<20, 64>>>(19 - faulty, arrived);
  EXPECT(arrived.at(0) == 0);
}

/// The block with the highest number comes last in the simulator, but nothing makes it so.
__global__ void reset_in_highest_block(bool resets, unsigned* count) {
  atomicAdd(count, 1);
  __syncthreads();
  if (resets && blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) *count = 0;
}

SCENARIO(counting_blindly_does_not_allow_a_reset, finds("data-race")) {
  const DeviceArray<unsigned> count(1, 0U);
  reset_in_highest_block<<<4, 64>>>(faulty, count);
  EXPECT(count.at(0) == 256);
}

__global__ void append_and_reset(bool resets, int* count, int* list) {
  list[atomicAdd(count, 1)] = 1;
  if (resets && thread_in_grid() == gridDim.x * blockDim.x - 1) *count = 0;
}

SCENARIO(taking_a_slot_does_not_allow_a_reset, finds("data-race")) {
  const Ints count(1, 0), list(128);
  append_and_reset<<<2, 64>>>(faulty, count, list);
  EXPECT(count.at(0) == 128);
}

/// The offset is 0, and keeps the compiler from seeing that the counter is what is loaded.
__global__ void count_and_load(unsigned loader, int offset, unsigned* arrived, unsigned* out) {
  __shared__ bool is_loader;
  if (threadIdx.x == 0) is_loader = atomicAdd(arrived, 1) + 1 == loader;
  __syncthreads();
  if (is_loader) out[threadIdx.x] = arrived[offset];
}

SCENARIO(last_block_loads_the_counter, finds("data-race")) {
  const DeviceArray<unsigned> arrived(1, 0U), out(64);
  count_and_load<<<20, 64>>>(20 - faulty, 0, arrived, out);
  EXPECT(out.at(63) == 20);
}

__global__ void append_and_load(bool loads, int capacity, int* count, int* list) {
  __shared__ int first;
  if (threadIdx.x == 0) first = atomicAdd(count, blockDim.x);
  __syncthreads();
  if (first < capacity) list[first + threadIdx.x] = 1;
  if (loads && thread_in_grid() == gridDim.x * blockDim.x - 1) list[capacity] = *count;
}

SCENARIO(taking_slots_does_not_allow_a_load, finds("data-race")) {
  const Ints count(1, 0), list(129);
  append_and_load<<<2, 64>>>(faulty, 128, count, list);
  EXPECT(count.at(0) == 128);
}

/// What is compared for equality here is not the old value, but what was found with it.
__global__ void search_and_load(bool loads, int* next, const int* keys, int* found) {
  const int slot = atomicAdd(next, 1);
  if (keys[slot] == 5 && slot % 2 == 1) found[0] = slot;
  if (loads && thread_in_grid() == gridDim.x * blockDim.x - 1) found[1] = *next;
}

SCENARIO(comparing_what_a_slot_holds_does_not_allow_a_load, finds("data-race")) {
  const Ints next(1, 0), keys(counting(128)), found(2);
  search_and_load<<<2, 64>>>(faulty, next, keys, found);
  EXPECT(found.at(0) == 5);
}

__device__ __noinline__ bool is_counted_as(unsigned number, unsigned* arrived) {
  return atomicAdd(arrived, 1) + 1 == number;
}

__global__ void count_in_function_and_load(unsigned loader, unsigned* arrived, unsigned* out) {
  if (is_counted_as(loader, arrived)) *out = *arrived;
}

SCENARIO(a_function_may_tell_who_came_last, finds("data-race")) {
  const DeviceArray<unsigned> arrived(1, 0U), out(1);
  count_in_function_and_load<<<20, 1>>>(20 - faulty, arrived, out);
  EXPECT(out.at(0) == 20);
}

__global__ void ignore_count_and_load(bool loads, unsigned* arrived, unsigned* out) {
  is_counted_as(gridDim.x, arrived);
  if (loads && blockIdx.x == gridDim.x - 1) *out = *arrived;
}

SCENARIO(ignoring_who_came_last_does_not_allow_a_load, finds("data-race")) {
  const DeviceArray<unsigned> arrived(1, 0U), out(1);
  ignore_count_and_load<<<20, 1>>>(faulty, arrived, out);
  EXPECT(arrived.at(0) == 20);
}

__global__ void find_first_and_load(bool loads, unsigned* arrived, unsigned* out) {
  if (atomicAdd(arrived, 1) == 0) out[0] = 1;
  if (loads && blockIdx.x == gridDim.x - 1) out[1] = *arrived;
}

SCENARIO(asking_who_came_first_does_not_allow_a_load, finds("data-race")) {
  const DeviceArray<unsigned> arrived(1, 0U), out(2);
  find_first_and_load<<<20, 1>>>(faulty, arrived, out);
  EXPECT(out.at(0) == 1);
}

/// The loop tests the old value for equality, but only to learn whether to try again.
__global__ void multiply_and_load(bool loads, int* product, int* out) {
  int seen = 1;
  for (int old = 0; (old = atomicCAS(product, seen, 2 * seen)) != seen;) seen = old;
  if (loads && blockIdx.x == gridDim.x - 1) *out = *product;
}

SCENARIO(a_compare_and_swap_loop_does_not_allow_a_load, finds("data-race")) {
  const Ints product(1, 1), out(1);
  multiply_and_load<<<10, 1>>>(faulty, product, out);
  EXPECT(product.at(0) == 1024);
}
