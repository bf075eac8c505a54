// CUB, Thrust, cooperative groups and libcu++, built for compute capability 9.0.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#include <algorithm>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/barrier>

#include "scenario.cuh"

namespace cg = cooperative_groups;

struct IsOdd {
  __device__ bool operator()(int value) const { return value % 2 != 0; }
};

SCENARIO(thrust_algorithms, runs_clean()) {
  constexpr int size = 30001;
  const Ints values(counting(size)), out(size);
  int* const in = values;
  EXPECT(thrust::reduce(thrust::device, in, in + size) == size / 2 * size);
  thrust::inclusive_scan(thrust::device, in, in + size, out.get());
  EXPECT(out.at(20000) == 10000 * 20001);
  EXPECT(thrust::copy_if(thrust::device, in, in + size, out.get(), IsOdd()) - out == size / 2);
  EXPECT(out.at(14999) == 29999);
  thrust::transform(thrust::device, in, in + size, in, out.get(), cuda::std::plus<int>());
  EXPECT(out.at(size - 1) == 60000);
}

SCENARIO(thrust_compacts_in_place, runs_clean()) {
  std::vector<int> runs = counting(20000);
  for (int& value : runs) value /= 20;
  const Ints values(runs);
  int* const first = values;
  EXPECT(thrust::unique(thrust::device, first, first + runs.size()) - first == 1000);
  EXPECT(values.at(999) == 999);
}

SCENARIO(cub_radix_sort, runs_clean()) {
  std::vector<int> keys = counting(20011);
  for (int& key : keys) key = key * 7919 % 20011 - 5000;
  const Ints in(keys), out(keys.size());
  size_t bytes = 0;
  CHECK(cub::DeviceRadixSort::SortKeys(nullptr, bytes, in.get(), out.get(), 20011));
  const DeviceArray<char> scratch(bytes);
  CHECK(cub::DeviceRadixSort::SortKeys(scratch.get(), bytes, in.get(), out.get(), 20011));
  std::sort(keys.begin(), keys.end());
  EXPECT(out.values() == keys);
}

__global__ void scan_tile(int kept, const int* in, int* out) {
  using Scan = cub::BlockScan<int, 64>;
  __shared__ Scan::TempStorage storage;
  const int first = 2 * threadIdx.x;
  int items[2] = {in[first], in[first + 1]};
  Scan(storage).InclusiveSum(items, items);
  for (int i = 0; i < 2 && first + i < kept; ++i) out[first + i] = items[i];
}

SCENARIO(cub_block_scan_with_an_undefined_tail, finds("uninitialized")) {
  const Ints in(128), out(128);
  fill<<<1, 77>>>(in, 1);
  scan_tile<<<1, 64>>>(77 + faulty, in, out);
  EXPECT(out.at(76) == 77);
}

__global__ void use_groups(int* out) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int value = cg::reduce(tile, static_cast<int>(threadIdx.x), cg::plus<int>()) +
              tile.shfl(tile.meta_group_rank(), 0);
  if (threadIdx.x % 4 == 1) {
    const auto together = cg::coalesced_threads();
    value = together.shfl(static_cast<int>(together.size()), 0);
  }
  out[threadIdx.x] = value;
}

SCENARIO(cooperative_group_tiles, runs_clean()) {
  const Ints out(64);
  use_groups<<<1, 64>>>(out);
  EXPECT(out.at(8) == 93 && out.at(9) == 8);
}

__global__ void sum_in_wide_tiles(int* out) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  out[threadIdx.x] = cg::reduce(tile, static_cast<int>(threadIdx.x), cg::plus<int>());
}

SCENARIO(tiles_of_several_warps, runs_clean().with("WARPCHECK_STRICT=1")) {
  const Ints out(128);
  sum_in_wide_tiles<<<1, 128>>>(out);
  EXPECT(out.at(0) == 2016 && out.at(127) == 6112);
}

__global__ void rotate_in_grid(bool synchronizes, int* cells, int* out) {
  const cg::grid_group grid = cg::this_grid();
  cells[grid.thread_rank()] = blockIdx.x;
  if (synchronizes) grid.sync();
  if (blockIdx.x > 0) out[grid.thread_rank()] = cells[grid.thread_rank() - blockDim.x];
}

SCENARIO(grid_barrier, finds("data-race")) {
  const Ints cells(40 * 64), out(40 * 64);
  bool synchronizes = !faulty;
  int* pointers[] = {cells, out};
  void* arguments[] = {&synchronizes, &pointers[0], &pointers[1]};
  CHECK(cudaLaunchCooperativeKernel(rotate_in_grid, 40, 64, arguments));
  EXPECT(out.at(39 * 64) == 38);
}

SCENARIO(grid_barrier_needs_cooperative_launch, finds("cuda-error")) {
  mentions("needs a cooperative launch");
  const Ints cells(64), out(64);
  rotate_in_grid<<<1, 64>>>(faulty, cells, out);
  EXPECT(cells.at(0) == 0);
}

__global__ void copy_asynchronously(bool waits, const int* in, int* out) {
  __shared__ int staged[64];
  __pipeline_memcpy_async(staged + threadIdx.x, in + threadIdx.x, sizeof(int));
  __pipeline_commit();
  if (waits) __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = staged[63 - threadIdx.x];
}

SCENARIO(asynchronous_copy_needs_its_wait, finds("uninitialized")) {
  const Ints in(counting(64)), out(64);
  copy_asynchronously<<<1, 64>>>(!faulty, in, out);
  EXPECT(out.at(0) == 63);
}

__global__ void copy_with_barrier(bool waits, const int* in, int* out) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  alignas(Barrier) __shared__ char storage[sizeof(Barrier)];
  alignas(16) __shared__ int staged[64];
  auto* const barrier = reinterpret_cast<Barrier*>(storage);
  if (threadIdx.x == 0) init(barrier, blockDim.x);
  __syncthreads();
  cuda::memcpy_async(cg::this_thread_block(), staged, in, cuda::aligned_size_t<16>(sizeof staged),
                     *barrier);
  if (waits) {
    barrier->arrive_and_wait();
  } else {
    static_cast<void>(barrier->arrive());
  }
  out[threadIdx.x] = staged[63 - threadIdx.x];
}

SCENARIO(barrier_in_shared_memory, finds("data-race uninitialized")) {
  const Ints in(counting(64)), out(64);
  copy_with_barrier<<<1, 64>>>(!faulty, in, out);
  EXPECT(out.at(0) == 63);
}

/// One thread does it all, so no race can show the missing wait.
__global__ void copy_in_bulk(bool waits_for_load, bool waits_for_store, const int* in, int* out) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  alignas(Barrier) __shared__ char storage[sizeof(Barrier)];
  alignas(16) __shared__ int staged[64];
  auto* const barrier = reinterpret_cast<Barrier*>(storage);
  init(barrier, 1);
  asm volatile("fence.proxy.async;" ::: "memory");
  cuda::memcpy_async(staged, in, cuda::aligned_size_t<16>(sizeof staged), *barrier);
  if (waits_for_load) barrier->arrive_and_wait();
  out[64] = staged[63];
  if (!waits_for_load) return;
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256; cp.async.bulk.commit_group;"
      :
      : "l"(__cvta_generic_to_global(out)),
        "r"(static_cast<unsigned>(__cvta_generic_to_shared(staged)))
      : "memory");
  if (waits_for_store) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  static_cast<volatile int*>(staged)[5] = -1;
}

SCENARIO(bulk_load_needs_its_wait, finds("uninitialized")) {
  const Ints in(counting(64)), out(65);
  copy_in_bulk<<<1, 1>>>(!faulty, true, in, out);
  EXPECT(out.at(64) == 63);
}

SCENARIO(bulk_store_needs_its_wait, finds("data-race")) {
  mentions("overwritten before the copy is waited for");
  const Ints in(counting(64)), out(65);
  copy_in_bulk<<<1, 1>>>(true, !faulty, in, out);
  EXPECT(out.at(5) == 5);
}

__global__ void increment_dependent(bool waits_first, const int* in, int* out) {
  if (waits_first) cudaGridDependencySynchronize();
  out[threadIdx.x] = in[threadIdx.x] + 1;
  cudaGridDependencySynchronize();
}

SCENARIO(dependent_launch_needs_its_wait, finds("stream-race")) {
  const Ints values(32), out(32);
  cudaLaunchAttribute overlaps{};
  overlaps.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlaps.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{1, 32, 0, nullptr, &overlaps, 1};
  fill<<<1, 32>>>(values, 1);
  CHECK(cudaLaunchKernelEx(&configuration, increment_dependent, !faulty, values.get(), out.get()));
  EXPECT(out.at(31) == 2);
}

__global__ void use_halves(float* out, __half* sum) {
  const __half h = __float2half(1.5F) * __int2half_rn(threadIdx.x);
  const __nv_bfloat162 b =
      __hfma2(__floats2bfloat162_rn(2, 3), __float2bfloat162_rn(4), __float2bfloat162_rn(1));
  out[threadIdx.x] = __half2float(hsqrt(h * h) / __float2half(2)) + __high2float(b);
  atomicAdd(sum, h);
}

SCENARIO(half_precision, runs_clean()) {
  const DeviceArray<float> out(8);
  const DeviceArray<__half> sum(1, __float2half(0));
  use_halves<<<1, 8>>>(out, sum);
  EXPECT(out.at(4) == 16 && __half2float(sum.at(0)) == 42);
}
