// The trees along which segments merge: one in a thread's registers, and one across threads.
#pragma once

#include "tridiagonal/elimination.cuh"

namespace warpcheck::kernels::tridiagonal_kernel {

/// Reduces `Count` equations, a power of two, to one segment, and later finds their unknowns.
template <class Method, int Count, bool IsLeaf = Count == Method::leaf_equations>
struct RegisterTree {
  using T = typename Method::Value;
  using Edge = typename Method::Edge;

  RegisterTree<Method, Count / 2> halves[2];
  typename Method::Pivots pivots;

  __device__ typename Method::Segment reduce(const Equation<T>* equations) {
    return Method::merge(halves[0].reduce(equations), halves[1].reduce(equations + Count / 2),
                         pivots);
  }

  __device__ void expand(Edge left, Edge right, T* x) const {
    const Edge middle = Method::middle(pivots, left, right);
    halves[0].expand(left, middle, x);
    halves[1].expand(middle, right, x + Count / 2);
  }
};

template <class Method, int Count>
struct RegisterTree<Method, Count, true> {
  using T = typename Method::Value;
  using Edge = typename Method::Edge;

  __device__ typename Method::Segment reduce(const Equation<T>* equations) {
    return Method::leaf(equations);
  }
  __device__ void expand(Edge left, Edge right, T* x) const {
    Method::leaf_unknowns(left, right, x);
  }
};

/// A thread's shared memory, which serves one purpose after another. Its odd length spreads
/// neighbouring threads over the banks.
template <class Method, int Count>
union Cell {
  using T = typename Method::Value;
  static constexpr int segment_length = sizeof(typename Method::Segment) / sizeof(T);

  T values[(Count > segment_length ? Count : segment_length) | 1];
  typename Method::Segment segment;
  struct {
    typename Method::Edge left;
    /// Only in a team's first cell: the right edge of the whole team.
    typename Method::Edge end;
  } edges;
};

/// Merges the segments of a team of `size` consecutive threads. The thread of rank r > 0 eliminates
/// the edge to its left, at the level of r's lowest set bit, so each keeps one set of pivots.
/// All threads of the CTA make each call, with one `size`; those in no team pass `member` false.
template <class Method, int Count>
class TeamTree {
 public:
  using Segment = typename Method::Segment;
  using Edge = typename Method::Edge;

  __device__ TeamTree(Cell<Method, Count>* team_cells, unsigned rank, unsigned size, bool member)
      : cells_(team_cells), rank_(rank), size_(size), level_(member ? rank & -rank : 0) {}

  /// Afterwards whole() is the team's segment.
  __device__ void reduce(const Segment& own) {
    cells_[rank_].segment = own;
    for (unsigned level = 1; level < size_; level *= 2) {
      __syncthreads();
      if (level == level_) {
        Segment& left = cells_[rank_ - level].segment;
        left = Method::merge(Segment(left), Segment(cells_[rank_].segment), pivots_);
      }
    }
    __syncthreads();
  }

  /// These two are for the thread of rank 0, between reduce and expand.
  __device__ Segment whole() const { return cells_[0].segment; }
  __device__ void set_outer_edges(Edge left, Edge right) { cells_[0].edges = {left, right}; }

  /// Afterwards left() and right() are the edges of a member's own segment.
  __device__ void expand() {
    for (unsigned level = size_ > 1 ? 1U << (31 - __clz(size_ - 1)) : 0; level > 0; level /= 2) {
      __syncthreads();
      if (level == level_) {
        cells_[rank_].edges.left =
            Method::middle(pivots_, edge(rank_ - level), edge(rank_ + level));
      }
    }
    __syncthreads();
  }

  __device__ Edge left() const { return edge(rank_); }
  __device__ Edge right() const { return edge(rank_ + 1); }

 private:
  __device__ Edge edge(unsigned rank) const {
    return rank < size_ ? cells_[rank].edges.left : cells_[0].edges.end;
  }

  Cell<Method, Count>* cells_;
  unsigned rank_;
  unsigned size_;
  unsigned level_;
  typename Method::Pivots pivots_{};
};

}  // namespace warpcheck::kernels::tridiagonal_kernel
