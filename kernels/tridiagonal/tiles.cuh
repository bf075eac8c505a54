// The tridiagonal kernels.
//
// A thread holds Count consecutive equations, and a team of threads holds a tile. A short system is
// one tile, and a CTA solves as many as it has teams for. A long system takes three launches: each
// tile is reduced to a segment, the segments are joined, which gives the edges between tiles, and
// each tile is solved between its edges. The shortest systems need no team.
#pragma once

#include <cstdint>

#include <warpcheck/kernels/tridiagonal.hpp>

#include "device/launch.cuh"
#include "tridiagonal/trees.cuh"

namespace warpcheck::kernels::tridiagonal_kernel {

/// What the workspace holds for each tile of a long system.
template <class Method>
struct TileRecord {
  typename Method::Segment segment;
  typename Method::Pivots pivots;
  typename Method::Edge left;
  typename Method::Edge right;
};

enum class Pass { whole, reduce, expand };

template <class Method>
struct Tiles {
  using T = typename Method::Value;

  TridiagonalShape shape;
  const T* lower;
  const T* diag;
  const T* upper;
  const T* rhs;
  T* x;
  Pass pass;
  SmallDivisor team_size;
  /// Teams in a CTA, and tiles in a system. One of the two is 1.
  unsigned teams;
  unsigned system_tiles;
  TileRecord<Method>* records;
};

/// Moves the equations of a warp's threads between global memory, where consecutive lanes touch
/// consecutive elements, and the threads that own them.
template <class Method, int Count>
class Transposer {
 public:
  using T = typename Method::Value;

  /// This thread owns `count` elements, up to Count, from `offset` of each array.
  __device__ Transposer(Cell<Method, Count>* cells, std::int64_t offset, unsigned count)
      : staging_(cells[threadIdx.x - threadIdx.x % warp_size].values),
        range_(offset * range_scale + count) {}

  /// What the thread does not own is filled with equations that say x = 0.
  __device__ void load(const Tiles<Method>& a, Equation<T> (&equations)[Count]) const {
    Equation<T> loaded[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      std::int64_t at = 0;
      loaded[i] = {0, 1, 0, 0};
      if (locate(i, at)) loaded[i] = {a.lower[at], a.diag[at], a.upper[at], a.rhs[at]};
    }
    deliver<&Equation<T>::lower>(loaded, equations);
    deliver<&Equation<T>::diag>(loaded, equations);
    deliver<&Equation<T>::upper>(loaded, equations);
    deliver<&Equation<T>::rhs>(loaded, equations);
    __syncwarp();
  }

  __device__ void store(const T (&unknowns)[Count], T* x) const {
#pragma unroll
    for (int i = 0; i < Count; ++i) owned(i) = unknowns[i];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      std::int64_t at = 0;
      if (locate(i, at)) x[at] = staged(i);
    }
  }

 private:
  static constexpr int owners_per_step = warp_size / Count;
  static constexpr unsigned range_scale = 2 * Count;

  /// Whether this lane has an element to move in `step`, and where that lies in global memory.
  __device__ bool locate(int step, std::int64_t& at) const {
    const int owner = step * owners_per_step + threadIdx.x % warp_size / Count;
    const std::uint64_t range = __shfl_sync(all_lanes, range_, owner);
    at = range / range_scale + threadIdx.x % Count;
    return threadIdx.x % Count < static_cast<unsigned>(range) % range_scale;
  }

  /// The warp's elements lie in order, with a gap after every 128 bytes. That keeps both ways of
  /// going through them free of bank conflicts.
  __device__ T* slot(unsigned element) const {
    return staging_ + element + element / (128 / sizeof(T));
  }
  __device__ T& staged(int step) const {
    return slot(threadIdx.x % warp_size)[slot(step * warp_size) - staging_];
  }
  __device__ T& owned(int i) const { return slot(threadIdx.x % warp_size * Count)[i]; }

  template <T Equation<T>::* Field>
  __device__ void deliver(const Equation<T> (&loaded)[Count],
                          Equation<T> (&equations)[Count]) const {
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Count; ++i) staged(i) = loaded[i].*Field;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Count; ++i) equations[i].*Field = owned(i);
  }

  /// The cells of the warp, as one array.
  T* staging_;
  /// The offset and the count in one word, for one shuffle.
  std::uint64_t range_;
};

/// Clears the corners that a thread holds. The system has `remaining` equations from its first.
template <class T, int Count>
__device__ void clear_corners(Equation<T> (&equations)[Count], bool begins_system, int remaining) {
  if (begins_system) equations[0].lower = 0;
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    if (remaining == i + 1) equations[i].upper = 0;
  }
}

/// A thread for each system of at most Count equations.
template <class Method, int Count>
__global__ void __launch_bounds__(Method::max_threads) solve_in_threads(Tiles<Method> a) {
  using T = typename Method::Value;
  const std::int64_t system = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int n = system < a.shape.batch ? a.shape.n : 0;
  const Transposer<Method, Count> transposer(shared_array<Cell<Method, Count>>(),
                                             system * a.shape.stride, n);
  Equation<T> equations[Count];
  transposer.load(a, equations);
  clear_corners(equations, true, n);

  RegisterTree<Method, Count> own;
  typename Method::Edge left;
  typename Method::Edge right;
  Method::close(own.reduce(equations), left, right);
  T unknowns[Count];
  own.expand(left, right, unknowns);
  transposer.store(unknowns, a.x);
}

template <class Method, int Count>
__global__ void __launch_bounds__(Method::max_threads) solve_tiles(Tiles<Method> a) {
  using T = typename Method::Value;
  using Edge = typename Method::Edge;
  auto* const cells = shared_array<Cell<Method, Count>>();
  const unsigned team = a.team_size.quotient(threadIdx.x);
  const unsigned rank = a.team_size.remainder(threadIdx.x);

  // The second pass runs backwards, to begin with what the first has left in the cache.
  const unsigned cta = a.pass == Pass::expand ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  std::int64_t system = std::int64_t{cta} * a.teams + team;
  std::int64_t first = std::int64_t{rank} * Count;
  if (a.pass != Pass::whole) {
    system = cta / a.system_tiles;
    first += std::int64_t{cta % a.system_tiles} * a.team_size.value * Count;
  }
  const bool member = team < a.teams && system < a.shape.batch;
  const int remaining =
      member ? max(min(a.shape.n - first, std::int64_t{Count + 1}), std::int64_t{0}) : 0;

  const Transposer<Method, Count> transposer(cells, system * a.shape.stride + first,
                                             min(remaining, Count));
  Equation<T> equations[Count];
  transposer.load(a, equations);
  clear_corners(equations, first == 0, remaining);

  RegisterTree<Method, Count> own;
  TeamTree<Method, Count> tree(cells + threadIdx.x - rank, rank, a.team_size.value, member);
  tree.reduce(own.reduce(equations));
  if (a.pass == Pass::reduce) {
    if (threadIdx.x == 0) a.records[cta].segment = tree.whole();
    return;
  }
  if (member && rank == 0) {
    Edge left;
    Edge right;
    if (a.pass == Pass::whole) {
      Method::close(tree.whole(), left, right);
    } else {
      left = a.records[cta].left;
      right = a.records[cta].right;
    }
    tree.set_outer_edges(left, right);
  }
  tree.expand();

  T unknowns[Count] = {};
  if (member) own.expand(tree.left(), tree.right(), unknowns);
  __syncthreads();
  transposer.store(unknowns, a.x);
}

template <class Method>
struct Joins {
  TileRecord<Method>* records;
  unsigned system_tiles;
  unsigned thread_tiles;
};

/// One CTA a system. Each thread merges the segments of `thread_tiles` tiles, or of those that are
/// left, one after another, and the threads form one team.
template <class Method>
__global__ void __launch_bounds__(Method::max_threads) join_tiles(Joins<Method> a) {
  using Edge = typename Method::Edge;
  const unsigned first = threadIdx.x * a.thread_tiles;
  const unsigned count = min(a.thread_tiles, a.system_tiles - first);
  TileRecord<Method>* const records = a.records + std::int64_t{blockIdx.x} * a.system_tiles + first;

  typename Method::Segment segment = records[0].segment;
#pragma unroll 1
  for (unsigned i = 1; i < count; ++i) {
    segment = Method::merge(segment, records[i].segment, records[i].pivots);
  }

  TeamTree<Method, 1> tree(shared_array<Cell<Method, 1>>(), threadIdx.x, blockDim.x, true);
  tree.reduce(segment);
  if (threadIdx.x == 0) {
    Edge left;
    Edge right;
    Method::close(tree.whole(), left, right);
    tree.set_outer_edges(left, right);
  }
  tree.expand();

  const Edge left = tree.left();
  Edge right = tree.right();
#pragma unroll 1
  for (unsigned i = count; i-- > 0;) {
    records[i].right = right;
    right = i == 0 ? left : Method::middle(records[i].pivots, left, right);
    records[i].left = right;
  }
}

}  // namespace warpcheck::kernels::tridiagonal_kernel
