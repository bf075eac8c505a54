// Gaussian elimination of a tridiagonal system in nested-dissection order, without and with
// pivoting. Both methods speak the same language, so the kernels serve either:
//
//   Segment  consecutive equations, with every unknown eliminated that no other equation needs
//   Edge     the unknowns that remain where two segments meet
//   merge    joins two segments by eliminating the edge between them, and keeps its Pivots
//   close    gives the outer edges of a segment that is the whole system
//   middle   gives an eliminated edge from its Pivots and the outer edges
#pragma once

namespace warpcheck::kernels::tridiagonal_kernel {

template <class T>
struct Equation {
  T lower;
  T diag;
  T upper;
  T rhs;
};

/// Cyclic reduction. An edge is the last unknown of the segment before it.
template <class T>
struct WithoutPivoting {
  using Value = T;
  using Edge = T;
  static constexpr int leaf_equations = 1;
  static constexpr int max_threads = 512;

  /// An unknown, in terms of a segment's edges.
  struct Pivots {
    T constant;
    T left;
    T right;
  };

  /// The first unknown, and the last equation, whose `lower` multiplies the left edge.
  struct Segment {
    Pivots first;
    Equation<T> last;
  };

  __device__ static Segment leaf(const Equation<T>* equations) { return {{0, 0, 1}, equations[0]}; }

  __device__ static void leaf_unknowns(Edge /*left*/, Edge right, T* x) { x[0] = right; }

  __device__ static Segment merge(const Segment& a, const Segment& b, Pivots& edge) {
    const T inverse = 1 / (a.last.diag + a.last.upper * b.first.left);
    edge = {(a.last.rhs - a.last.upper * b.first.constant) * inverse, -a.last.lower * inverse,
            -a.last.upper * b.first.right * inverse};
    return {{a.first.constant + a.first.right * edge.constant,
             a.first.left + a.first.right * edge.left, a.first.right * edge.right},
            {b.last.lower * edge.left, b.last.diag + b.last.lower * edge.right, b.last.upper,
             b.last.rhs - b.last.lower * edge.constant}};
  }

  __device__ static void close(const Segment& whole, Edge& left, Edge& right) {
    left = 0;
    right = whole.last.rhs / whole.last.diag;
  }

  __device__ static Edge middle(const Pivots& edge, Edge left, Edge right) {
    return edge.constant + edge.left * left + edge.right * right;
  }
};

/// An edge is the unknown on either side of a cut. When two segments merge, their four equations
/// are the only ones left that hold the edge between them, so the largest of four entries is the
/// largest of its column. This is partial pivoting on the matrix with its columns reordered, and
/// it does not mind a segment that is singular by itself.
template <class T>
struct WithPivoting {
  using Value = T;
  static constexpr int leaf_equations = 2;
  /// This leaves a thread 168 registers, which is what double needs.
  static constexpr int max_threads = 384;

  struct Edge {
    T before;
    T after;
  };

  struct Segment {
    struct {
      Edge left;
      Edge right;
      T rhs;
    } rows[2];
  };

  /// The columns of an equation during a merge.
  enum Column { mid_before, mid_after, left_before, left_after, right_before, right_after, rhs };
  static constexpr int columns = rhs + 1;

  /// Two rows of the upper triangular factor, with the pivots inverted.
  struct Pivots {
    T rows[2][columns];
  };

  __device__ static Segment leaf(const Equation<T>* e) {
    return {{{{e[0].lower, e[0].diag}, {e[0].upper, 0}, e[0].rhs},
             {{0, e[1].lower}, {e[1].diag, e[1].upper}, e[1].rhs}}};
  }

  __device__ static void leaf_unknowns(Edge left, Edge right, T* x) {
    x[0] = left.after;
    x[1] = right.before;
  }

  /// Step `Step` of the elimination of a small dense matrix. It leaves the pivot inverted.
  template <int Step, int Rows, int Columns>
  __device__ static void eliminate(T (&m)[Rows][Columns]) {
#pragma unroll
    for (int row = Step + 1; row < Rows; ++row) {
      const bool swap = fabs(m[row][Step]) > fabs(m[Step][Step]);
#pragma unroll
      for (int column = Step; column < Columns; ++column) {
        const T kept = m[Step][column];
        m[Step][column] = swap ? m[row][column] : kept;
        m[row][column] = swap ? kept : m[row][column];
      }
    }
    m[Step][Step] = 1 / m[Step][Step];
#pragma unroll
    for (int row = Step + 1; row < Rows; ++row) {
      const T multiplier = m[row][Step] * m[Step][Step];
#pragma unroll
      for (int column = Step + 1; column < Columns; ++column) {
        m[row][column] -= multiplier * m[Step][column];
      }
    }
  }

  __device__ static Segment merge(const Segment& a, const Segment& b, Pivots& edge) {
    const auto& [a0, a1] = a.rows;
    const auto& [b0, b1] = b.rows;
    T m[4][columns] = {
        {a0.right.before, a0.right.after, a0.left.before, a0.left.after, 0, 0, a0.rhs},
        {a1.right.before, a1.right.after, a1.left.before, a1.left.after, 0, 0, a1.rhs},
        {b0.left.before, b0.left.after, 0, 0, b0.right.before, b0.right.after, b0.rhs},
        {b1.left.before, b1.left.after, 0, 0, b1.right.before, b1.right.after, b1.rhs}};
    eliminate<mid_before>(m);
    eliminate<mid_after>(m);
    Segment merged;
#pragma unroll
    for (int row = 0; row < 2; ++row) {
#pragma unroll
      for (int column = 0; column < columns; ++column) edge.rows[row][column] = m[row][column];
      const T* rest = m[row + 2];
      merged.rows[row] = {{rest[left_before], rest[left_after]},
                          {rest[right_before], rest[right_after]},
                          rest[rhs]};
    }
    return merged;
  }

  __device__ static void close(const Segment& whole, Edge& left, Edge& right) {
    const auto& [first, second] = whole.rows;
    T m[2][3] = {{first.left.after, first.right.before, first.rhs},
                 {second.left.after, second.right.before, second.rhs}};
    eliminate<0>(m);
    right = {m[1][2] / m[1][1], 0};
    left = {0, (m[0][2] - m[0][1] * right.before) * m[0][0]};
  }

  __device__ static Edge middle(const Pivots& edge, Edge left, Edge right) {
    const auto remainder = [&](const T* row) {
      return row[rhs] - row[left_before] * left.before - row[left_after] * left.after -
             row[right_before] * right.before - row[right_after] * right.after;
    };
    const auto& [first, second] = edge.rows;
    const T after = remainder(second) * second[mid_after];
    return {(remainder(first) - first[mid_after] * after) * first[mid_before], after};
  }
};

}  // namespace warpcheck::kernels::tridiagonal_kernel
