// Data that goes from thread to thread through volatile and atomic memory.
#pragma once

#include "flags.cuh"

enum class Fence { none, block, device, after_the_flag };

/// Each row waits for the one before, and all data is volatile.
__global__ void solve_volatile(Fence fence, volatile int* ready, volatile int* x) {
  const int row = thread_in_grid();
  int before = 0;
  if (row > 0) {
    while (ready[row - 1] == 0) {
    }
    before = x[row - 1];
  }
  x[row] = before + 1;
  if (fence == Fence::block) __threadfence_block();
  if (fence == Fence::device) __threadfence();
  ready[row] = 1;
  if (fence == Fence::after_the_flag) __threadfence();
}

inline void solve_with(Fence fence) {
  mentions("no fence of enough scope stands between the write and the flag");
  const Ints ready(192, 0), x(192, 0);
  solve_volatile<<<3, 64>>>(fence, ready, x);
  EXPECT(x.at(191) == 192);
}

SCENARIO(flag_needs_the_writers_fence, finds("data-race")) {
  solve_with(faulty ? Fence::none : Fence::device);
}

SCENARIO(fence_must_reach_the_reader, finds("data-race")) {
  solve_with(faulty ? Fence::block : Fence::device);
}

SCENARIO(fence_must_come_before_the_flag, finds("data-race")) {
  solve_with(faulty ? Fence::after_the_flag : Fence::device);
}

/// A block for each row. Its last thread computes, and its first sets the flag.
__global__ void solve_by_blocks(bool has_barrier, volatile int* ready, volatile double* x) {
  const unsigned row = blockIdx.x;
  if (threadIdx.x + 1 == blockDim.x) {
    while (row > 0 && ready[row - 1] == 0) {
    }
    x[row] = row > 0 ? x[row - 1] + 1 : 1;
  }
  __threadfence();
  if (has_barrier) __syncthreads();
  if (threadIdx.x == 0) ready[row] = 1;
}

SCENARIO(flag_of_another_thread_needs_a_barrier, finds("data-race")) {
  mentions("no barrier stands between the writer and the thread that sets the flag");
  const Ints ready(8, 0);
  const DeviceArray<double> x(8, 0.0);
  solve_by_blocks<<<8, 64>>>(!faulty, ready, x);
  EXPECT(x.at(7) == 8);
}

enum class Wait { first, after_the_read, for_another_row, with_a_guess };

__global__ void solve_after(Wait wait, volatile int* ready, volatile double* x) {
  const int row = static_cast<int>(blockIdx.x);
  const int awaited = row - (wait == Wait::for_another_row ? 2 : 1);
  double before = row > 0 && wait == Wait::after_the_read ? x[row - 1] : 0;
  for (bool is_ready = awaited < 0; !is_ready;) {
    is_ready = ready[awaited] != 0;
    if (wait == Wait::with_a_guess) before = x[row - 1];
  }
  if (row > 0 && (wait == Wait::first || wait == Wait::for_another_row)) before = x[row - 1];
  x[row] = before + 1;
  __threadfence();
  ready[row] = 1;
}

inline void solve_after(Wait wait) {
  mentions("without having waited for that flag");
  const Ints ready(24, 0);
  const DeviceArray<double> x(24, 0.0);
  solve_after<<<24, 1>>>(wait, ready, x);
  EXPECT(x.at(23) == 24);
}

SCENARIO(read_must_come_after_the_wait, finds("data-race")) {
  solve_after(faulty ? Wait::after_the_read : Wait::with_a_guess);
}

SCENARIO(wait_must_be_for_the_right_flag, finds("data-race")) {
  solve_after(faulty ? Wait::for_another_row : Wait::first);
}

__global__ void sum_row(bool has_barrier, const int* row_ptr, const int* values, int* sums) {
  __shared__ volatile int bounds[2];
  const int lane = static_cast<int>(threadIdx.x);
  if (lane < 2) bounds[lane] = row_ptr[lane];
  if (has_barrier) __syncwarp();
  for (int k = bounds[0] + lane; k < bounds[1]; k += 32) sums[lane] += values[k];
}

SCENARIO(bound_of_a_loop_is_no_poll, finds("data-race")) {
  const Ints row_ptr(std::vector{0, 96}), values(96, 1), sums(32, 0);
  sum_row<<<1, 32>>>(!faulty, row_ptr, values, sums);
  EXPECT(sums.at(31) == 3);
}

/// Each lane moves on once the one before it has, and never stands still.
__global__ void follow_in_a_wave(int steps) {
  __shared__ volatile int done[32];
  const unsigned lane = threadIdx.x;
  done[lane] = 0;
  __syncwarp();
  for (int step = 1; step <= steps;) {
    if (lane == 0 || done[lane - 1] >= step) done[lane] = step++;
  }
}

SCENARIO(counter_that_waits_for_a_word_polls_it, runs_clean()) {
  follow_in_a_wave<<<1, 32>>>(5);
  CHECK(cudaDeviceSynchronize());
}

__global__ void hand_over(bool flag_first, volatile int* flag, volatile int* data, int* out) {
  if (blockIdx.x == 0) {
    if (!flag_first) *data = 7;
    __threadfence();
    *flag = 1;
    if (flag_first) *data = 7;
  } else {
    while (*flag == 0) {
    }
    *out = *data;
  }
}

SCENARIO(data_must_come_before_the_flag, finds("data-race")) {
  mentions("the write comes after that flag");
  const Ints flag(1, 0), data(1, 0), out(1);
  hand_over<<<2, 1>>>(faulty, flag, data, out);
  EXPECT(out.at(0) == 7);
}

__global__ void sum_atomically_in_last_block(bool fences, int* sum, unsigned* arrived, int* out) {
  atomicAdd(sum, blockIdx.x);
  if (fences) __threadfence();
  if (atomicAdd(arrived, 1) == gridDim.x - 1) *out = atomicAdd(sum, 0);
}

SCENARIO(atomic_data_needs_a_fence_too, finds("data-race")) {
  const Ints sum(1, 0), out(1);
  const DeviceArray<unsigned> arrived(1, 0U);
  sum_atomically_in_last_block<<<10, 1>>>(!faulty, sum, arrived, out);
  EXPECT(out.at(0) == 45);
}

/// The second array is written with no fence before the first, which is polled.
__global__ void pass_values(bool uses_second, volatile int* first, volatile int* second) {
  const int row = thread_in_grid();
  int before = 0;
  while (row > 0 && (before = first[row - 1]) == 0) {
  }
  if (row > 0 && uses_second) before = second[row - 1];
  second[row] = before + 1;
  first[row] = before + 1;
}

SCENARIO(value_is_its_own_flag, finds("data-race")) {
  const Ints first(128, 0), second(128, 0);
  pass_values<<<2, 64>>>(faulty, first, second);
  EXPECT(first.at(127) == 128);
}

__global__ void add_to_total(bool is_atomic, int* total) {
  if (is_atomic) {
    atomicAdd(total, 2);
  } else {
    *static_cast<volatile int*>(total) = *static_cast<volatile int*>(total) + 2;
  }
}

SCENARIO(volatile_update_is_lost, finds("data-race")) {
  mentions("can be lost");
  const Ints total(1, 0);
  add_to_total<<<5, 1>>>(!faulty, total);
  EXPECT(total.at(0) == 10);
}

/// Every thread shortens the path from its node to the root. The faulty one also counts its steps.
__global__ void find_roots(bool counts, volatile int* parent, volatile int* steps) {
  int node = thread_in_grid();
  for (int next = 0; (next = parent[node]) != node; node = next) {
    parent[node] = parent[next];
    if (counts) *steps = *steps + 1;
  }
}

SCENARIO(pointer_jumping_loses_no_update, finds("data-race")) {
  std::vector<int> chain = counting(64);
  for (int& node : chain) node -= node > 0;
  const Ints parent(chain), steps(1, 0);
  find_roots<<<2, 32>>>(faulty, parent, steps);
  EXPECT(parent.at(0) == 0 && parent.at(63) < 62);
}

/// Blocks take items until none is left. The faulty ones read the result of the item before.
__global__ void work_through(bool chains, int items, int* next, int* results) {
  for (int item = 0; (item = atomicAdd(next, 1)) < items;) {
    results[item] = chains && item > 0 ? results[item - 1] + 1 : item;
  }
}

SCENARIO(claiming_work_hands_nothing_over, finds("data-race")) {
  const Ints next(1, 0), results(100, 0);
  work_through<<<2, 32>>>(faulty, 100, next, results);
  EXPECT(results.at(99) == 99);
}

__global__ void reduce_in_warp(bool synchronizes, int* out) {
  __shared__ volatile int cells[32];
  const int lane = threadIdx.x;
  cells[lane] = lane;
  for (int distance = 16; distance > 0; distance /= 2) {
    if (synchronizes) __syncwarp();
    if (lane < distance) cells[lane] = cells[lane] + cells[lane + distance];
  }
  if (lane == 0) *out = cells[0];
}

SCENARIO(lanes_do_not_run_in_step, finds("data-race")) {
  mentions("__syncwarp");
  const Ints out(1);
  reduce_in_warp<<<1, 32>>>(!faulty, out);
  EXPECT(out.at(0) == 496);
}

__global__ void sum_active_lanes(bool asks_who_is_active, int* out) {
  const unsigned voted = __ballot_sync(whole_warp, threadIdx.x < 16);
  if (threadIdx.x >= 16) return;
  int sum = threadIdx.x;
  if (asks_who_is_active) {
    for (int step = 1; step < 16; step *= 2) sum += __shfl_xor_sync(__activemask(), sum, step);
  } else {
    for (int step = 1; step < 16; step *= 2) sum += __shfl_xor_sync(voted, sum, step);
  }
  out[threadIdx.x] = sum;
}

SCENARIO(active_lanes_are_no_mask, finds("uninitialized")) {
  mentions("was not in the mask");
  const Ints out(16);
  sum_active_lanes<<<1, 32>>>(faulty, out);
  EXPECT(out.at(0) == 120);
}

__global__ void write_then_read(bool through_cache, int* cells, int* out) {
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int* const other = cells + 63 - threadIdx.x;
  if (through_cache) {
    out[threadIdx.x] = __ldg(other);
  } else {
    // This is __ldcg, which clang does not declare.
    asm volatile("ld.global.cg.s32 %0, [%1];" : "=r"(out[threadIdx.x]) : "l"(other) : "memory");
  }
}

SCENARIO(read_only_cache_misses_the_kernels_writes, finds("data-race")) {
  mentions("read-only cache");
  const Ints cells(64, 0), out(64);
  write_then_read<<<1, 64>>>(faulty, cells, out);
  EXPECT(out.at(0) == 63);
}

/// The value that is expected has gone through a conversion and back.
__global__ void add_by_swapping(double* sum) {
  auto* const word = reinterpret_cast<unsigned long long*>(sum);
  for (double seen = *sum;;) {
    const unsigned long long expected = __double_as_longlong(seen);
    const unsigned long long old = atomicCAS(word, expected, __double_as_longlong(seen + 1));
    if (old == expected) return;
    seen = __longlong_as_double(old);
  }
}

__global__ void peek_and_swap(int* word, int* out) {
  out[blockIdx.x] = *word;
  atomicCAS(word, 0, 1);
}

SCENARIO(swap_starts_with_a_plain_load, finds("data-race")) {
  const DeviceArray<double> sum(1, 0.0);
  const Ints word(1, 0), out(4);
  add_by_swapping<<<4, 8>>>(sum);
  if (faulty) peek_and_swap<<<4, 1>>>(word, out);
  EXPECT(sum.at(0) == 32);
}

__global__ void sum_by_relaxed_ticket(bool fences, int* parts, int* arrived, int* out) {
  parts[blockIdx.x] = 3;
  if (fences) __threadfence();
  if (DeviceFlag(*arrived).fetch_add(1, cuda::memory_order_relaxed) + 1 < gridDim.x) return;
  for (unsigned block = 0; block < gridDim.x; ++block) *out += parts[block];
  *out += *arrived;
}

SCENARIO(last_block_by_any_ticket, finds("data-race")) {
  const Ints parts(6), arrived(1, 0), out(1, 0);
  sum_by_relaxed_ticket<<<6, 1>>>(!faulty, parts, arrived, out);
  EXPECT(out.at(0) == 24);
}

__global__ void release_then_advance(cuda::memory_order first, int* cells) {
  DeviceFlag stage(cells[0]);
  if (blockIdx.x == 0) {
    cells[1] = 5;
    stage.store(1, first);
    stage.store(2, cuda::memory_order_relaxed);
  } else {
    while (stage.load(cuda::memory_order_acquire) != 2) {
    }
    cells[2] = cells[1];
  }
}

SCENARIO(release_covers_its_threads_later_store, finds("data-race")) {
  const Ints cells(3, 0);
  release_then_advance<<<2, 1>>>(faulty ? cuda::memory_order_relaxed : cuda::memory_order_release,
                                 cells);
  EXPECT(cells.at(2) == 5);
}
