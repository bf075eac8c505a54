// Undefined values, and the harmless uses of them that must pass.
#pragma once

#include "scenario.cuh"

SCENARIO(undefined_global_read, finds("uninitialized")) {
  mentions("is stored to global memory");
  mentions("from offset 124 of allocation 1");
  const Ints in(32), out(32);
  CHECK(cudaMemset(in, 0, (faulty ? 31 : 32) * sizeof(int)));
  increment<<<1, 32>>>(in, out);
  EXPECT(out.at(31) == 1);
}

SCENARIO(undefined_bytes_travel_with_a_copy, finds("uninitialized")) {
  const Ints first(32), second(32, 0), out(32);
  fill<<<1, faulty ? 16 : 32>>>(first, 2);
  CHECK(cudaMemcpy(second, first, 32 * sizeof(int), cudaMemcpyDeviceToDevice));
  increment<<<1, 32>>>(second, out);
  EXPECT(out.at(31) == 3);
}

__global__ void double_shared(int writers, int* out) {
  __shared__ int cells[64];
  if (threadIdx.x < writers) cells[threadIdx.x] = 4;
  __syncthreads();
  out[thread_in_grid()] = 2 * cells[63 - threadIdx.x];
}

SCENARIO(undefined_shared_read, finds("uninitialized")) {
  mentions("offset 252 of shared array cells");
  const Ints out(128);
  double_shared<<<2, 64>>>(64 - faulty, out);
  EXPECT(out.at(0) == 8);
}

__global__ void read_local_array(int filled, int index, int* out) {
  int cells[16];
  for (int i = 0; i < filled; ++i) cells[i] = i;
  *out = cells[index];
}

SCENARIO(undefined_local_read, finds("uninitialized")) {
  const Ints out(1);
  read_local_array<<<1, 1>>>(faulty ? 9 : 10, 9, out);
  EXPECT(out.at(0) == 9);
}

__global__ void branch_on(const int* flags, int* out) {
  if (flags[threadIdx.x] != 0) atomicAdd(out, 1);
}

SCENARIO(undefined_branch, finds("uninitialized")) {
  mentions("decides a branch");
  const Ints flags(8), out(1, 0);
  if (!faulty) fill<<<1, 8>>>(flags, 1);
  branch_on<<<1, 8>>>(flags, out);
  EXPECT(out.at(0) == 8);
}

__global__ void gather(const int* indices, const int* in, int* out) {
  out[threadIdx.x] = in[indices[threadIdx.x]];
}

SCENARIO(undefined_address, finds("uninitialized")) {
  mentions("forms an address");
  const Ints indices(8), in(counting(8)), out(8);
  if (!faulty) fill<<<1, 8>>>(indices, 5);
  gather<<<1, 8>>>(indices, in, out);
  EXPECT(out.at(0) == 5);
}

__global__ void accumulate(float* sum) { atomicAdd(sum, 1.0F); }

SCENARIO(atomic_sum_never_zeroed, finds("uninitialized")) {
  const DeviceArray<float> sum(1);
  if (!faulty) CHECK(cudaMemset(sum, 0, sizeof(float)));
  accumulate<<<2, 32>>>(sum);
  EXPECT(sum.at(0) == 64);
}

__global__ void sum_live_lanes(int live, bool guards, int* out) {
  if (threadIdx.x >= live) return;
  int sum = 1;
  for (int distance = 16; distance > 0; distance /= 2) {
    const int other = __shfl_down_sync(whole_warp, sum, distance);
    if (!guards || threadIdx.x + distance < live) sum += other;
  }
  if (threadIdx.x == 0) *out = sum;
}

SCENARIO(shuffle_from_exited_lane, finds("uninitialized")) {
  mentions("which had exited or was not in the mask");
  const Ints out(1);
  sum_live_lanes<<<1, 32>>>(20, !faulty, out);
  EXPECT(out.at(0) == 20);
}

__device__ __noinline__ long long sum_of_lower_lanes(const long long* own) {
  long long sum = *own;
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const long long lower = __shfl_up_sync(whole_warp, sum, distance);
    if (threadIdx.x >= distance) sum += lower;
  }
  asm volatile("" : "+l"(sum));
  return sum - *own;
}

/// As in CUB's scans, a lane's own term is added and taken out again.
__global__ void scan_with_undefined_tail(int kept, const long long* in, long long* out) {
  const long long own = in[threadIdx.x] + 1;
  const long long sum = sum_of_lower_lanes(&own);
  if (threadIdx.x < kept) out[threadIdx.x] = sum;
}

SCENARIO(undefined_term_cancels, finds("uninitialized")) {
  const DeviceArray<long long> in(32), out(32);
  CHECK(cudaMemset(in, 0, 5 * sizeof(long long)));
  scan_with_undefined_tail<<<1, 32>>>(6 + faulty, in, out);
  EXPECT(out.at(5) == 5);
}

__global__ void subtract_cells(const volatile int* in, int* out) { *out = in[0] - in[1]; }

SCENARIO(two_undefined_values_do_not_cancel, finds("uninitialized")) {
  const Ints in(2), out(1);
  if (!faulty) fill<<<1, 2>>>(in, 3);
  subtract_cells<<<1, 1>>>(in, out);
  EXPECT(out.at(0) == 0);
}

__global__ void allocate_some(const int* bytes, void** out) {
  *out = malloc(*bytes);
  __syncwarp();
  free(*out);
}

SCENARIO(undefined_size_of_an_allocation, finds("uninitialized")) {
  mentions("is passed to malloc");
  const Ints bytes(1);
  const DeviceArray<void*> out(1);
  if (!faulty) fill<<<1, 1>>>(bytes, 8);
  allocate_some<<<1, 1>>>(bytes, out);
  CHECK(cudaDeviceSynchronize());
}

__global__ void choose_among_loaded(const float* in, int defined, float* out) {
  const float loaded = *static_cast<const volatile float*>(in + threadIdx.x);
  const bool usable = (threadIdx.x < defined) & (loaded > 0);
  out[threadIdx.x] = usable ? loaded * 2 : 0;
}

SCENARIO(undefined_value_is_dropped, finds("uninitialized")) {
  const DeviceArray<float> in(32), out(32);
  const float three = 3;
  CHECK(cudaMemcpy(in, &three, sizeof three, cudaMemcpyHostToDevice));
  choose_among_loaded<<<1, 32>>>(in, 1 + faulty, out);
  EXPECT(out.at(0) == 6 && out.at(1) == 0);
}

__device__ inline void branch_on_unused_cell(int filled, int* out) {
  __shared__ int tile[32];
  if (threadIdx.x < filled) tile[threadIdx.x] = 1;
  __syncthreads();
  if (tile[31 - threadIdx.x] == 12345) atomicAdd(out, 1);
}

__global__ void own_last_tile(int filled, int* out) { branch_on_unused_cell(filled, out); }

namespace cub {
__global__ void last_tile(int filled, int* out) { branch_on_unused_cell(filled, out); }
}  // namespace cub

SCENARIO(only_library_kernels_may_branch_on_scratch, finds("uninitialized")) {
  const Ints out(1, 0);
  (faulty ? own_last_tile : cub::last_tile)<<<1, 32>>>(20, out);
  EXPECT(out.at(0) == 0);
}

struct Padded {
  char tag;
  double value;
  short count;
  unsigned small : 3;
  unsigned unused : 9;
};

struct alignas(16) Point {
  float x, y, z;
};

__device__ __noinline__ Padded make_padded(int seed) {
  Padded made;
  made.tag = 'a';
  made.value = seed;
  made.count = 2;
  made.small = seed;
  return made;
}

__global__ void make_structs(Padded* padded, Point* points) {
  __shared__ Padded staged[32];
  staged[threadIdx.x] = make_padded(threadIdx.x);
  __syncthreads();
  padded[threadIdx.x] = staged[31 - threadIdx.x];
  padded[32 + threadIdx.x].small = 5;
  points[threadIdx.x].x = points[threadIdx.x].y = points[threadIdx.x].z = 1;
}

__global__ void copy_structs(Padded* padded, Point* points) {
  padded[64 + threadIdx.x] = padded[threadIdx.x];
  points[32 + threadIdx.x] = points[threadIdx.x];
}

__global__ void read_structs(const Padded* padded, const Point* points, bool reads_unset,
                             int* out) {
  const Padded own = padded[64 + threadIdx.x];
  out[threadIdx.x] = own.count + own.small + padded[32].small + points[32].z +
                     (reads_unset ? padded[32].unused : 0);
}

SCENARIO(padding_and_bit_fields_are_copied, finds("uninitialized")) {
  const DeviceArray<Padded> padded(96);
  const DeviceArray<Point> points(64);
  const Ints out(32);
  make_structs<<<1, 32>>>(padded, points);
  copy_structs<<<1, 32>>>(padded, points);
  read_structs<<<1, 32>>>(padded, points, faulty, out);
  EXPECT(out.at(0) == 2 + 7 + 5 + 1);
}

template <class T, int bytes>
struct alignas(bytes) Lone {
  T value;
};

template <class Struct>
__global__ void set_structs(Struct* all) {
  all[threadIdx.x].value = 2;
}

template <class Struct>
__global__ void copy_whole(const Struct* from, Struct* to) {
  to[threadIdx.x] = from[threadIdx.x];
}

template <class Struct>
void copy_32_with_set(int set) {
  const DeviceArray<Struct> from(32), to(32);
  set_structs<Struct><<<1, set>>>(from);
  copy_whole<Struct><<<1, 32>>>(from, to);
  EXPECT(to.at(31).value == 2);
}

SCENARIO(struct_that_is_mostly_padding, finds("uninitialized")) {
  copy_32_with_set<Lone<short, 8>>(32);
  copy_32_with_set<Lone<double, 16>>(32);
  copy_32_with_set<Lone<int, 32>>(32);
  copy_32_with_set<Lone<double, 64>>(32 - faulty);
}

__device__ inline int element_of(const int* values, int index) { return values[index]; }
constexpr int line_of_element_of = __LINE__ - 1;

__global__ void reverse_through_shared(const int* in, int* out) {
  __shared__ int staged[32];
  staged[threadIdx.x] = element_of(in, threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = staged[31 - threadIdx.x];
}

SCENARIO(undefined_value_is_followed_through_shared_memory, finds("uninitialized")) {
  mentions("undefined.cuh:" + std::to_string(line_of_element_of) +
           " from offset 124 of allocation 1");
  const Ints in(32), out(32);
  fill<<<1, 32 - faulty>>>(in, 3);
  reverse_through_shared<<<1, 32>>>(in, out);
  EXPECT(out.at(31) == 3);
}

SCENARIO(finding_gives_the_calls_up_to_the_kernel, finds("out-of-bounds")) {
  mentions("undefined.cuh:" + std::to_string(line_of_element_of) + ",");
  mentions("undefined.cuh:" + std::to_string(line_of_element_of + 5));
  const Ints in(32 - faulty, 3), out(32);
  reverse_through_shared<<<1, 32>>>(in, out);
  EXPECT(out.at(31) == 3);
}
