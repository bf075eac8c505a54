// Barriers that do not match, deadlock and endless loops.
#pragma once

#include "scenario.cuh"

__global__ void loop_with_barrier(int extra_passes, int* out) {
  const int passes = 2 + (threadIdx.x % 2) * extra_passes;
  for (int pass = 0; pass < passes; ++pass) {
    out[threadIdx.x] = pass;
    __syncthreads();
  }
  out[threadIdx.x] += __syncthreads_count(1);
}

SCENARIO(lanes_at_different_barriers, finds("bad-sync")) {
  mentions("the lanes of a warp are at different barriers");
  const Ints out(64);
  loop_with_barrier<<<1, 64>>>(faulty, out);
  EXPECT(out.at(0) == 65);
}

__device__ __noinline__ void store_and_meet(int* out, int value) {
  *out = value;
  __syncthreads();
}

__global__ void meet_from_two_calls(int odd_ones, int* out) {
  if ((threadIdx.x & odd_ones) != 0) {
    store_and_meet(out + threadIdx.x, 1);
  } else {
    store_and_meet(out + threadIdx.x, 2);
    out[threadIdx.x] += 1;
  }
}

SCENARIO(one_barrier_reached_by_different_calls, finds("bad-sync")) {
  mentions("the lanes of a warp are at different barriers");
  const Ints out(64);
  meet_from_two_calls<<<1, 64>>>(faulty, out);
  EXPECT(out.at(0) == 3);
}

__global__ void exit_before_barrier(int* out) {
  __shared__ int cells[40];
  if (threadIdx.x >= 40) return;
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  __syncwarp();
  out[threadIdx.x] = cells[39 - threadIdx.x];
}

SCENARIO(exited_threads_count_as_arrived, runs_clean()) {
  const Ints out(40);
  exit_before_barrier<<<1, 100>>>(out);
  EXPECT(out.at(0) == 39);
}

__global__ void vote_with_mask(unsigned mask, unsigned* out) {
  out[threadIdx.x] = __ballot_sync(mask, 1);
}

SCENARIO(caller_outside_its_mask, finds("bad-sync")) {
  mentions("lane 16 is not in the mask 0xffff");
  const DeviceArray<unsigned> out(32);
  vote_with_mask<<<1, faulty ? 32 : 16>>>(0xffff, out);
  EXPECT(out.at(0) == 0xffff);
}

__global__ void shuffle_in_half_warp(unsigned mask, int* out) {
  int value = threadIdx.x;
  if (threadIdx.x < 16) value = __shfl_xor_sync(mask, value, 1);
  __syncthreads();
  out[threadIdx.x] = value;
}

SCENARIO(mask_names_lanes_that_never_come, finds("bad-sync")) {
  mentions("deadlock");
  mentions("16 threads waiting in shfl.sync.bfly.b32 for the lanes 0xffffffff");
  const Ints out(32);
  shuffle_in_half_warp<<<1, 32>>>(faulty ? whole_warp : 0xffff, out);
  EXPECT(out.at(0) == 1);
}

__global__ void shuffle_from_both_branches(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = __shfl_xor_sync(whole_warp, 10, 1);
  } else {
    atomicExch(out + threadIdx.x, __shfl_xor_sync(whole_warp, 20, 1));
  }
}

SCENARIO(shuffles_meet_from_different_addresses, runs_clean()) {
  const Ints out(32);
  shuffle_from_both_branches<<<1, 32>>>(out);
  EXPECT(out.at(0) == 20 && out.at(1) == 10);
}

__global__ void wait_at_own_barrier(int second) {
  const int barrier = threadIdx.x < 32 ? 1 : second;
  asm volatile("bar.sync %0, 64;" : : "r"(barrier));
}

SCENARIO(warps_at_different_named_barriers, finds("bad-sync")) {
  wait_at_own_barrier<<<1, 64>>>(1 + faulty);
  CHECK(cudaDeviceSynchronize());
}

__global__ void wait_for_thread(int setter, volatile int* flag) {
  if (thread_in_grid() == setter) *flag = 1;
  if (threadIdx.x != 0) return;
  while (*flag == 0) {
  }
}

SCENARIO(flag_that_nobody_sets, finds("hang")) {
  mentions("memory no longer changes");
  const Ints flag(1, 0);
  wait_for_thread<<<20, 64>>>(20 * 64 - !faulty, flag);
  EXPECT(flag.at(0) == 1);
}

__global__ void count_tries(bool gives_up, volatile int* flag, int* out) {
  int tries = 0;
  if (threadIdx.x == 0 && gives_up) {
    while (*flag == 0 && tries < 5000) ++tries;
  } else if (threadIdx.x == 0) {
    while (*flag == 0) ++tries;
  }
  __syncthreads();
  out[threadIdx.x] = tries;
}

SCENARIO(wait_that_counts_its_tries, finds("hang").with("WARPCHECK_INSTRUCTION_BUDGET=1000000")) {
  mentions("memory no longer changes");
  const Ints flag(1, 0), out(64);
  count_tries<<<1, 64>>>(!faulty, flag, out);
  EXPECT(out.at(0) == 5000);
}

__global__ void wait_in_rounds(int rounds, int tries, volatile int* flag, int* out) {
  int total = 0;
#pragma unroll 1
  while (total < rounds * tries) {
#pragma unroll 1
    for (int i = 0; i < tries && *flag == 0; ++i) ++total;
  }
  *out = total;
}

SCENARIO(count_that_only_an_outer_loop_looks_at, runs_clean()) {
  const Ints flag(1, 0), out(1);
  wait_in_rounds<<<1, 1>>>(1000, 4, flag, out);
  EXPECT(out.at(0) == 4000);
}

SCENARIO(waiting_for_a_block_that_cannot_start, finds("hang")) {
  mentions("cannot start, as 264 fill the card");
  const Ints flag(1, 0);
  const int blocks = faulty ? 300 : 60;
  wait_for_thread<<<blocks, 1024>>>(blocks * 1024 - 1, flag);
  EXPECT(flag.at(0) == 1);
}

__global__ void count_to(unsigned end, volatile unsigned* out) {
  for (*out = 0; *out + 2 != end;) *out = *out + 2;
}

SCENARIO(endless_loop, finds("hang").with("WARPCHECK_INSTRUCTION_BUDGET=200000")) {
  mentions("the budget of 200000 warp instructions ran out");
  const DeviceArray<unsigned> out(1, 0U);
  count_to<<<1, 1>>>(4 + faulty, out);
  EXPECT(out.at(0) == 2);
}

__global__ void find_reconvergence(const int* trips, unsigned* out) {
  unsigned sum = 0;
  for (int i = 0; i < trips[threadIdx.x]; ++i) sum += trips[i] % 2 == 0 ? 1 : 2;
  __syncwarp();
  out[threadIdx.x] = __activemask() == whole_warp ? sum : 0;
}

SCENARIO(lanes_come_together_after_a_loop, runs_clean()) {
  const Ints trips(counting(32));
  const DeviceArray<unsigned> out(32);
  find_reconvergence<<<1, 32>>>(trips, out);
  EXPECT(out.at(4) == 6 && out.at(31) == 46);
}

__global__ void delay(long long cycles, int* out) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
  *out = 1;
}

SCENARIO(delay_loop_ends, runs_clean().with("WARPCHECK_INSTRUCTION_BUDGET=1000000")) {
  const Ints out(1);
  delay<<<1, 1>>>(100'000'000, out);
  EXPECT(out.at(0) == 1);
}
