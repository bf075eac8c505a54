// The block SpMV kernel.
//
// A team of lanes within one warp computes one item of y: a block row, or a single row of it. A
// mapping (mappings.cuh) says which values each lane multiplies. The lanes of a team fall into
// slots, which take the blocks of the row in turn, and shuffles add up their sums in a fixed order.
// A long row is put off until the end, when all the teams of the CTA share it.
#pragma once

#include <cstdint>

#include "device/launch.cuh"
#include "spmv/pieces.cuh"

namespace warpcheck::kernels::spmv_kernel {

/// The most blocks that one team takes alone.
inline constexpr unsigned max_team_blocks = 256;
static_assert(max_team_blocks >= piece_blocks);

template <class T, class Index, class Mapping>
struct Product {
  Mapping mapping;
  std::int64_t items;
  Index base;
  const Index* row_ptr;
  const Index* col_ind;
  const T* values;
  const T* x;
  T* y;
  T alpha;
  T beta;
  /// Null unless a first launch has multiplied the pieces of long rows.
  const T* piece_sums;

  __device__ void write(std::int64_t row, T sum) const {
    y[row] = beta == 0 ? alpha * sum : alpha * sum + beta * y[row];
  }
};

/// A lane's place in its team.
struct Lane {
  unsigned slot;
  /// Among the lanes of its slot.
  unsigned rank;
};

template <class Index>
struct BlockRange {
  Index begin = 0;
  Index end = 0;

  __device__ bool is_long() const { return end - begin > max_team_blocks; }
};

template <class T, class Index, class Mapping>
__device__ BlockRange<Index> blocks_of(const Product<T, Index, Mapping>& a, std::int64_t item,
                                       bool exists = true) {
  if (!exists) return {};
  const Index* row_ptr = a.row_ptr + a.mapping.block_row(item);
  return {__ldg(row_ptr) - a.base, __ldg(row_ptr + 1) - a.base};
}

/// Computes those of the `count` items from `first` that are long. `team` counts within the CTA,
/// and is `teams` for the lanes that a warp has left over.
template <class T, class Index, class Mapping>
__device__ void multiply_long_rows(const Product<T, Index, Mapping>& a, std::int64_t first,
                                   unsigned count, unsigned team, unsigned teams, Lane lane) {
  constexpr int rows = Mapping::item_rows;
  constexpr Index stretch = 1 << 30;
  T* const team_sums = shared_array<T>();
  const Mapping& mapping = a.mapping;
#pragma unroll 1
  for (unsigned group = 0; group < count; group += warp_size) {
    const unsigned candidate = group + threadIdx.x % warp_size;
    unsigned found =
        __ballot_sync(all_lanes, blocks_of(a, first + candidate, candidate < count).is_long());
#pragma unroll 1
    for (; found != 0; found &= found - 1) {
      const std::int64_t item = first + group + __ffs(found) - 1;
      const BlockRange<Index> range = blocks_of(a, item);
      const int own = team * mapping.slots() + lane.slot;
      typename Mapping::Sums sums{};
      std::uint64_t first_piece = 0;
      std::uint64_t end_piece = 0;
      if (a.piece_sums != nullptr) {
        first_piece = (std::uint64_t{range.begin} + piece_blocks - 1) / piece_blocks;
        end_piece = range.end / piece_blocks;
      }
      // In stretches, because the mappings count blocks in an int. The pieces are stepped over.
#pragma unroll 1
      for (Index next = team < teams ? range.begin : range.end; next < range.end;) {
        if (next == first_piece * piece_blocks) next = end_piece * piece_blocks;
        const Index end =
            next < first_piece * piece_blocks ? first_piece * piece_blocks : range.end;
        const int length = min(end - next, stretch);
        mapping.accumulate(a, item, lane, next + own, length - own, teams * mapping.slots(), sums);
        next += length;
      }
      mapping.finish(lane, sums, [&](int row, T sum) {
        if (team >= teams) return;
        const int component = item * rows + row - mapping.block_row(item) * mapping.n_var;
#pragma unroll 1
        for (std::uint64_t piece = first_piece + team; piece < end_piece; piece += teams)
          sum += __ldg(a.piece_sums + piece * mapping.n_var + component);
        team_sums[team * rows + row] = sum;
      });
      __syncthreads();
      if (threadIdx.x < rows) {
        T sum = 0;
        for (unsigned i = 0; i < teams; ++i) sum += team_sums[i * rows + threadIdx.x];
        a.write(item * rows + threadIdx.x, sum);
      }
      __syncthreads();
    }
  }
}

/// Left to itself the compiler saves registers by issuing one load after another. A bound on the
/// resident CTAs would do too, but draws a warning for cards that hold fewer threads.
#if CUDART_VERSION >= 12040 && defined(__NVCC__)
#define WARPCHECK_REGISTERS(count) __maxnreg__(count)
#else
#define WARPCHECK_REGISTERS(count)
#endif

template <class T, class Index, class Mapping>
__global__ void WARPCHECK_REGISTERS(Mapping::registers + (sizeof(Index) == 8 ? 8 : 0))
    multiply(Product<T, Index, Mapping> a) {
  const Mapping& mapping = a.mapping;
  const unsigned teams = blockDim.x / warp_size * mapping.warp_teams();
  const unsigned warp_team = mapping.team_of(threadIdx.x % warp_size);
  const bool member = warp_team < mapping.warp_teams();
  const unsigned team = threadIdx.x / warp_size * mapping.warp_teams() + warp_team;
  const Lane lane = mapping.place_of(threadIdx.x % warp_size);
  const std::int64_t first = std::int64_t{blockIdx.x} * (teams * Mapping::passes);
  const unsigned count = min(a.items - first, std::int64_t{teams * Mapping::passes});

  // Each pass reads its row offsets during the pass before.
  unsigned index = member ? team : count;
  BlockRange<Index> following = blocks_of(a, first + index, index < count);
  // Asked at the start where possible, so that no warp stays behind only to answer.
  bool any_long = Mapping::passes == 1 && __syncthreads_or(following.is_long());
#pragma unroll 1
  do {
    const BlockRange<Index> range = following;
    if (Mapping::passes > 1) following = blocks_of(a, first + index + teams, index + teams < count);
    const bool is_long = range.is_long();
    const int length = is_long ? 0 : range.end - range.begin;
    typename Mapping::Sums sums{};
    mapping.accumulate(a, first + index, lane, range.begin + lane.slot, length - lane.slot,
                       mapping.slots(), sums);
    mapping.finish(lane, sums, [&](int row, T sum) {
      if (index < count && !is_long) a.write((first + index) * Mapping::item_rows + row, sum);
    });
    if (Mapping::passes > 1) any_long |= is_long;
    index += teams;
  } while (Mapping::passes > 1 && __any_sync(all_lanes, index < count));

  if (Mapping::passes == 1 ? any_long : __syncthreads_or(any_long)) {
    multiply_long_rows(a, first, count, member ? team : teams, teams, lane);
  }
}

}  // namespace warpcheck::kernels::spmv_kernel
