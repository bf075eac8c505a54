// Order that comes from fences, releases and acquires, and threads that wait for one another.
#pragma once

#include <cuda/atomic>

#include "scenario.cuh"

using DeviceFlag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void sum_in_last_block(bool fences, int* partial, unsigned* arrived, int* total) {
  __shared__ bool is_last;
  partial[thread_in_grid()] = 1;
  if (fences) __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(arrived, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  int sum = 0;
  for (unsigned block = 0; block < gridDim.x; ++block)
    sum += partial[block * blockDim.x + threadIdx.x];
  atomicAdd(total, sum);
}

SCENARIO(last_block_reduction, finds("data-race")) {
  const Ints partial(200 * 64), total(1, 0);
  const DeviceArray<unsigned> arrived(1, 0U);
  sum_in_last_block<<<200, 64>>>(!faulty, partial, arrived, total);
  EXPECT(total.at(0) == 200 * 64);
}

__global__ void sum_in_last_thread(bool fences, int* cells, unsigned* arrived, int* total) {
  const int threads = gridDim.x * blockDim.x;
  cells[thread_in_grid()] = 2;
  if (fences) __threadfence();
  if (atomicAdd(arrived, 1) != threads - 1) return;
  for (int i = 0; i < threads; ++i) *total += cells[i];
}

SCENARIO(last_thread_reduction, finds("data-race")) {
  const Ints cells(128), total(1, 0);
  const DeviceArray<unsigned> arrived(1, 0U);
  sum_in_last_thread<<<2, 64>>>(!faulty, cells, arrived, total);
  EXPECT(total.at(0) == 256);
}

__global__ void read_in_highest_block(bool waits, int* arrived, int* cells) {
  cells[blockIdx.x] = 1;
  __threadfence();
  atomicAdd(arrived, 1);
  if (blockIdx.x != gridDim.x - 1) return;
  while (waits && *static_cast<volatile int*>(arrived) != gridDim.x) {
  }
  __threadfence();
  cells[gridDim.x] = cells[0] + 1;
}

SCENARIO(dropped_result_of_an_atomic_gives_no_order, finds("data-race")) {
  const Ints arrived(1, 0), cells(5);
  read_in_highest_block<<<4, 1>>>(!faulty, arrived, cells);
  EXPECT(cells.at(4) == 2);
}

/// Each block's lanes wait for the value of the block before, which is its own flag. With no fence,
/// ptxas may load it ahead of the wait. The offset is 0, and keeps the compiler from reusing what
/// was polled.
__global__ void pass_value_on(bool fences, int offset, int* values, int* out) {
  volatile int* const polled = values;
  while (polled[blockIdx.x] == 0) {
  }
  if (fences) __threadfence();
  out[thread_in_grid()] = values[blockIdx.x + offset];
  if (threadIdx.x == 0) polled[blockIdx.x + 1] = 6;
}

SCENARIO(polled_value_is_read_again, finds("data-race")) {
  const Ints values(std::vector<int>{6, 0, 0, 0, 0}), out(4 * 64);
  pass_value_on<<<4, 64>>>(!faulty, 0, values, out);
  EXPECT(out.at(4 * 64 - 1) == 6);
}

/// The offset is 0 here as well.
__global__ void poll_then_load(cuda::memory_order poll, int offset, int* cells) {
  DeviceFlag value(cells[0]);
  if (blockIdx.x == 1) return value.store(5, cuda::memory_order_relaxed);
  while (value.load(poll) == 0) {
  }
  cells[1] = cells[offset];
}

SCENARIO(acquiring_poll_orders_a_load_of_its_value, finds("data-race")) {
  const Ints cells(2, 0);
  poll_then_load<<<2, 1>>>(faulty ? cuda::memory_order_relaxed : cuda::memory_order_acquire, 0,
                           cells);
  EXPECT(cells.at(1) == 5);
}

/// The offset is 0 here too.
__global__ void poll_before_the_write(bool waits, int offset, int* cells) {
  __shared__ int cell[2];
  volatile int& polled = cell[0];
  if (threadIdx.x == 0) cell[0] = 0;
  __syncwarp();
  cells[threadIdx.x] = polled;
  if (threadIdx.x == 0) polled = 1;
  if (waits) __syncwarp();
  cells[32 + threadIdx.x] = cell[offset];
}

SCENARIO(poll_before_a_write_does_not_order_it, finds("data-race")) {
  const Ints cells(64);
  poll_before_the_write<<<1, 32>>>(!faulty, 0, cells);
  EXPECT(cells.at(63) == 1);
}

/// The first block waits for the second, so both must be resident.
__global__ void pass_message(cuda::memory_order store, cuda::memory_order load, int* cells) {
  DeviceFlag flag(cells[0]);
  if (blockIdx.x == 1) {
    cells[1] = 42;
    flag.store(1, store);
  } else {
    while (flag.load(load) == 0) {
    }
    cells[2] = cells[1];
  }
}

SCENARIO(flag_needs_release, finds("data-race")) {
  const Ints cells(3, 0);
  pass_message<<<2, 1>>>(faulty ? cuda::memory_order_relaxed : cuda::memory_order_release,
                         cuda::memory_order_acquire, cells);
  EXPECT(cells.at(2) == 42);
}

SCENARIO(flag_needs_acquire, finds("data-race")) {
  const Ints cells(3, 0);
  pass_message<<<2, 1>>>(cuda::memory_order_seq_cst,
                         faulty ? cuda::memory_order_relaxed : cuda::memory_order_seq_cst, cells);
  EXPECT(cells.at(2) == 42);
}

/// Each thread waits for the one before, in its own warp or another block.
__global__ void solve_chain(bool block_fence, volatile int* ready, int* x) {
  const int row = thread_in_grid();
  int before = 0;
  if (row > 0) {
    while (ready[row - 1] == 0) {
    }
    __threadfence();
    before = x[row - 1] + (row > 1 ? x[0] - 1 : 0);
  }
  x[row] = before + 1;
  block_fence ? __threadfence_block() : __threadfence();
  ready[row] = 1;
}

SCENARIO(flag_waiting_triangular_solve, finds("data-race")) {
  const Ints ready(1024, 0), x(1024);
  solve_chain<<<8, 128>>>(faulty, ready, x);
  EXPECT(x.at(1023) == 1024);
}

/// A block publishes its own sum, looks back until it meets a finished prefix, and publishes that.
__global__ void scan_by_looking_back(bool releases, int* status, int* sums, int* prefixes) {
  if (threadIdx.x != 0) return;
  const auto order = releases ? cuda::memory_order_release : cuda::memory_order_relaxed;
  const int block = blockIdx.x;
  sums[block] = block;
  DeviceFlag(status[block]).store(1, order);
  int prefix = block;
  for (int other = block - 1, seen = 0; other >= 0 && seen != 2; --other) {
    while ((seen = DeviceFlag(status[other]).load(cuda::memory_order_acquire)) == 0)
      __nanosleep(20);
    prefix += seen == 2 ? prefixes[other] : sums[other];
  }
  prefixes[block] = prefix;
  DeviceFlag(status[block]).store(2, order);
}

SCENARIO(look_back_scan, finds("data-race")) {
  const Ints status(100, 0), sums(100), prefixes(100);
  scan_by_looking_back<<<100, 32>>>(!faulty, status, sums, prefixes);
  EXPECT(prefixes.at(99) == 4950);
}

__global__ void count_under_lock(bool fences, int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  if (fences) __threadfence();
  *count += 1;
  if (fences) __threadfence();
  atomicExch(lock, 0);
}

SCENARIO(spin_lock_among_lanes, finds("data-race")) {
  const Ints lock(1, 0), count(1, 0);
  count_under_lock<<<3, 64>>>(!faulty, lock, count);
  EXPECT(count.at(0) == 192);
}

__global__ void write_after_release(bool late, int* cells) {
  DeviceFlag flag(cells[0]);
  if (blockIdx.x == 0) {
    if (!late) cells[1] = 1;
    flag.store(1, cuda::memory_order_release);
    if (late) cells[1] = 1;
  } else {
    flag.wait(0, cuda::memory_order_acquire);
    cells[2] = cells[1];
  }
}

SCENARIO(release_covers_only_what_came_before, finds("data-race")) {
  const Ints cells(3, 0);
  write_after_release<<<2, 1>>>(faulty, cells);
  EXPECT(cells.at(2) == 1);
}

__global__ void publish_for_warp(bool barrier, int* flag, int* cells, int* out) {
  if (blockIdx.x == 0) {
    cells[threadIdx.x] = 3;
    if (barrier) __syncwarp();
    if (threadIdx.x == 0) DeviceFlag(*flag).store(1, cuda::memory_order_release);
  } else {
    if (threadIdx.x == 0) DeviceFlag(*flag).wait(0, cuda::memory_order_acquire);
    __syncwarp();
    out[threadIdx.x] = cells[threadIdx.x];
  }
}

SCENARIO(release_is_cumulative, finds("data-race")) {
  const Ints flag(1, 0), cells(32), out(32);
  publish_for_warp<<<2, 32>>>(!faulty, flag, cells, out);
  EXPECT(out.at(31) == 3);
}
