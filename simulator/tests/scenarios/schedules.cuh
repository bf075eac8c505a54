// The liberties that a case may let the simulator take.
#pragma once

#include "cases.cuh"

inline void begin_case_with(warpcheck::protocol::Schedule schedule) {
  const warpcheck::protocol::CaseSettings settings{1000000, schedule};
  begin_case().begin_case(&settings);
}

__global__ void note_block_order(int* next, int* order) { order[atomicAdd(next, 1)] = blockIdx.x; }

SCENARIO(blocks_start_out_of_order, runs_clean().simulated_only()) {
  const auto order_with = [](uint64_t seed, bool shuffles) {
    begin_case_with({seed, shuffles});
    const Ints next(1, 0), order(40);
    note_block_order<<<40, 1>>>(next, order);
    return order.values();
  };
  EXPECT(order_with(1, false) == counting(40) && order_with(1, true) != counting(40));
  EXPECT(order_with(1, true) == order_with(1, true) && order_with(1, true) != order_with(2, true));
}

__global__ void count_up(volatile int* values) {
  int before = 0;
  while (blockIdx.x > 0 && (before = values[blockIdx.x - 1]) == 0) {
  }
  values[blockIdx.x] = before + 1;
}

SCENARIO(waiting_for_earlier_blocks_ends_with_every_liberty,
         runs_clean().simulated_only().with("WARPCHECK_MULTIPROCESSORS=1")) {
  begin_case_with({3, true, true, true});
  const Ints values(300, 0);
  count_up<<<300, 1>>>(values);
  EXPECT(values.at(299) == 300);
}

__global__ void count_lanes_after_a_branch(bool synchronizes, int* odd, int* out) {
  if (threadIdx.x % 2 == 1) atomicAdd(odd, 1);
  if (synchronizes) __syncwarp();
  out[threadIdx.x] = atomicAdd(odd, 0);
}

SCENARIO(diverged_lanes_stay_apart, runs_clean().simulated_only()) {
  const auto all_count_16 = [](bool diverges, bool synchronizes) {
    bool all = true;
    for (uint64_t seed = 1; seed <= 8; ++seed) {
      begin_case_with({seed, false, diverges});
      const Ints odd(1, 0), out(32);
      count_lanes_after_a_branch<<<1, 32>>>(synchronizes, odd, out);
      all = all && out.values() == std::vector<int>(32, 16);
    }
    return all;
  };
  EXPECT(all_count_16(false, false) && !all_count_16(true, false) && all_count_16(true, true));
}

__global__ void read_what_another_block_wrote(volatile int* cell, int* out) {
  if (blockIdx.x == 0) *cell = 1;
  if (blockIdx.x == 1) *out = *cell;
}

SCENARIO(unordered_load_gets_an_older_value, runs_clean().simulated_only()) {
  const auto value_read = [](bool stale) {
    begin_case_with({1, false, false, stale});
    const Ints cell(1, 0), out(1);
    read_what_another_block_wrote<<<2, 1>>>(cell, out);
    return out.at(0);
  };
  EXPECT(value_read(false) == 1 && value_read(true) == 0);
}
