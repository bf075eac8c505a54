// Dense blocks in the subject's arithmetic, for the trials of LU-SGS and of block tridiagonals.
#pragma once

#include <map>
#include <vector>

#include <warpcheck/reference/preconditioner.hpp>

#include "trial.hpp"

namespace warpcheck::reference {

template <class T>
struct DenseBlocks {
  /// Row-major, with n rows.
  using Block = std::vector<T>;

  DenseBlocks(const PreconditionerProblem& problem, Style style, bool by_inverses)
      : n(static_cast<int>(problem.a.n_var)),
        in{style},
        inverts(by_inverses),
        rows(problem.a.block_rows()) {
    const BlockMatrix& a = problem.a;
    for (int i = 0; i < a.block_rows(); ++i) {
      for (auto k = a.row_ptr[i]; k < a.row_ptr[i + 1]; ++k) {
        const double* const first = &a.values[k * n * n];
        rows[i][static_cast<int>(a.col_ind[k])].assign(first, first + n * n);
      }
      x.emplace_back(&problem.rhs[i * n], &problem.rhs[i * n] + n);
    }
  }

  /// c - a b; an empty c is zero.
  Block minus_product(Block c, const Block& a, const Block& b) const {
    const int width = static_cast<int>(b.size()) / n;
    c.resize(b.size());
    for (int i = 0; i < n * width; ++i) {
      for (int k = 0; k < n; ++k)
        c[i] = in.minus_product(c[i], a[i / width * n + k], b[k * width + i % width]);
    }
    return c;
  }

  /// a^-1 b.
  Block solved(const Block& a, const Block& b) const {
    if (!inverts) return eliminated(a, b);
    Block minus_identity(n * n);
    for (int i = 0; i < n; ++i) minus_identity[i * n + i] = -1;
    return minus_product({}, eliminated(a, minus_identity), b);
  }

  std::vector<T> result(double relaxation = 1) const {
    std::vector<T> all;
    for (const Block& part : x) {
      for (const T each : part) all.push_back(in.times(static_cast<T>(relaxation), each));
    }
    return all;
  }

  int n;
  Arithmetic<T> in;
  bool inverts;
  std::vector<std::map<int, Block>> rows;
  /// It begins as the right-hand side.
  std::vector<Block> x;

 private:
  Block eliminated(Block a, Block b) const {
    const int width = static_cast<int>(b.size()) / n;
    const auto subtract_row = [&](Block& from, int length, int i, T factor, int k) {
      for (int j = 0; j < length; ++j)
        from[i * length + j] = in.minus_product(from[i * length + j], factor, from[k * length + j]);
    };
    for (int k = 0; k < n; ++k) {
      for (int i = k + 1; i < n; ++i) {
        const T factor = in.over(a[i * n + k], a[k * n + k]);
        subtract_row(a, n, i, factor, k);
        subtract_row(b, width, i, factor, k);
      }
    }
    for (int i = n - 1; i >= 0; --i) {
      for (int k = i + 1; k < n; ++k) subtract_row(b, width, i, a[i * n + k], k);
      for (int j = 0; j < width; ++j) b[i * width + j] = in.over(b[i * width + j], a[i * n + i]);
    }
    return b;
  }
};

}  // namespace warpcheck::reference
