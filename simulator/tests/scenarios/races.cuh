// Races that barriers and atomics decide.
#pragma once

#include "scenario.cuh"

constexpr int race_line = __LINE__ + 3;
__global__ void rotate_in_shared(bool barrier, int* out) {
  __shared__ int cells[64];
  cells[threadIdx.x] = threadIdx.x;
  if (barrier) __syncthreads();
  if (threadIdx.x >= 32) out[threadIdx.x - 32] = cells[threadIdx.x - 32];
}

SCENARIO(shared_race_between_warps, finds("data-race")) {
  mentions("offset 0 of shared array cells");
  mentions("races.cuh:" + std::to_string(race_line) + ", block (0,0,0) thread (0,0,0)");
  mentions("races.cuh:" + std::to_string(race_line + 2) + ", block (0,0,0) thread (32,0,0)");
  const Ints out(32);
  rotate_in_shared<<<1, 64>>>(!faulty, out);
  EXPECT(out.at(5) == 5);
}

__global__ void exchange_in_warp(int partner, unsigned group, int* out) {
  __shared__ int cells[32];
  cells[threadIdx.x] = threadIdx.x;
  if (group != 0) __syncwarp(threadIdx.x < 16 ? group : group << 16 | group >> 16);
  out[threadIdx.x] = cells[threadIdx.x ^ partner];
}

SCENARIO(shared_race_between_lanes, finds("data-race")) {
  const Ints out(32);
  exchange_in_warp<<<1, 32>>>(16, faulty ? 0 : whole_warp, out);
  EXPECT(out.at(0) == 16);
}

SCENARIO(warp_barrier_orders_only_its_mask, finds("data-race")) {
  const Ints out(32);
  exchange_in_warp<<<1, 32>>>(faulty ? 16 : 8, 0xffff, out);
  EXPECT(out.at(0) == 8);
}

__global__ void reuse_tile(bool barrier, int* out) {
  __shared__ int tile[64];
  int sum = 0;
  for (int pass = 0; pass < 2; ++pass) {
    tile[threadIdx.x] = pass + 1;
    __syncthreads();
    sum += tile[63 - threadIdx.x];
    if (barrier) __syncthreads();
  }
  out[threadIdx.x] = sum;
}

SCENARIO(write_after_read, finds("data-race")) {
  const Ints out(64);
  reuse_tile<<<1, 64>>>(!faulty, out);
  EXPECT(out.at(0) == 3);
}

__global__ void sum_by_shuffles(bool shuffle_as_barrier, int* out) {
  __shared__ int cells[32];
  cells[threadIdx.x] = 1;
  __syncwarp();
  int sum = cells[31 - threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(whole_warp, sum, distance);
  if (threadIdx.x == 0) cells[0] = sum;
  if (shuffle_as_barrier) {
    sum = __shfl_sync(whole_warp, sum, 0);
  } else {
    __syncwarp();
  }
  out[threadIdx.x] = cells[0] + sum;
}

SCENARIO(shuffle_orders_loads_but_not_stores, finds("data-race")) {
  const Ints out(32);
  sum_by_shuffles<<<1, 32>>>(faulty, out);
  EXPECT(out.at(9) == 64);
}

__global__ void count_blocks(bool atomically, int* count) {
  if (threadIdx.x != 0) return;
  atomically ? atomicAdd(count, 1) : ++*count;
}

SCENARIO(global_race_between_blocks, finds("data-race")) {
  mentions("block (1,0,0) thread (0,0,0)");
  const Ints count(1, 0);
  count_blocks<<<4, 32>>>(!faulty, count);
  EXPECT(count.at(0) == 4);
}

SCENARIO(stencil_in_place, finds("data-race")) {
  const Ints values(129, 1), other(128);
  increment<<<4, 32>>>(values.get() + 1, faulty ? values : other);
  EXPECT(other.at(127) == 2);
}

__global__ void count_in_shared(bool barrier, int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  if (barrier) __syncthreads();
  atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0) *out = count;
}

SCENARIO(atomics_race_with_their_initialization, finds("data-race")) {
  const Ints out(1);
  count_in_shared<<<1, 64>>>(!faulty, out);
  EXPECT(out.at(0) == 64);
}

__global__ void count_at_block_scope(int stride, int* counts) {
  atomicAdd_block(counts + blockIdx.x * stride, 1);
}

SCENARIO(atomic_scope_too_narrow, finds("data-race")) {
  mentions("atomic within its block");
  const Ints counts(2, 0);
  count_at_block_scope<<<2, 64>>>(!faulty, counts);
  EXPECT(counts.at(1) == 64);
}

__global__ void write_bytes(bool reads_word, unsigned char* bytes, int* out) {
  if (threadIdx.x == 0) *out = reinterpret_cast<int*>(bytes)[reads_word ? 3 : 8];
  bytes[threadIdx.x] = threadIdx.x;
}

SCENARIO(bytes_of_one_word_are_apart, finds("data-race")) {
  const DeviceArray<unsigned char> bytes(36, 0);
  const Ints out(1);
  write_bytes<<<1, 32>>>(faulty, bytes, out);
  EXPECT(bytes.at(31) == 31);
}

__global__ void raise_flag(int writers, int step, int* flag) {
  if (thread_in_grid() < writers) *flag = 1 + step * threadIdx.x;
}

SCENARIO(two_writes_of_one_value, finds("warning:data-race")) {
  const Ints flag(1, 0);
  raise_flag<<<2, 32>>>(faulty ? 64 : 1, 0, flag);
  EXPECT(flag.at(0) == 1);
}

SCENARIO(two_writes_of_one_value_when_strict, finds("data-race").with("WARPCHECK_STRICT=1")) {
  const Ints flag(1, 0);
  raise_flag<<<2, 32>>>(faulty ? 64 : 1, 0, flag);
  EXPECT(flag.at(0) == 1);
}

SCENARIO(lanes_write_different_values, finds("data-race")) {
  const Ints flag(1, 0);
  raise_flag<<<1, 32>>>(1 + faulty, 1, flag);
  EXPECT(flag.at(0) == 1);
}

__global__ void multiply_atomically(unsigned long long* product) {
  unsigned long long old = *product;
  unsigned long long assumed = 0;
  do {
    assumed = old;
    old = atomicCAS(product, assumed, assumed * 2);
  } while (assumed != old);
}

SCENARIO(compare_and_swap_loop, runs_clean()) {
  const DeviceArray<unsigned long long> product(1, 1);
  multiply_atomically<<<3, 20>>>(product);
  EXPECT(product.at(0) == 1ULL << 60);
}

__global__ void hand_over_by_named_barrier(bool writes_late, int* out) {
  __shared__ int cells[32];
  const int warp = threadIdx.x / 32;
  if (warp == 0) {
    cells[threadIdx.x] = 7;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
    if (writes_late) cells[threadIdx.x] = 8;
  } else if (warp == 1) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x - 32] = cells[63 - threadIdx.x];
  }
}

SCENARIO(named_barrier_orders_what_came_before, finds("data-race")) {
  const Ints out(32);
  hand_over_by_named_barrier<<<1, 96>>>(faulty, out);
  EXPECT(out.at(0) == 7);
}
