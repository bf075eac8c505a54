// warpcheck's matrices and vectors as RapidCheck generators, for properties of your own. They need
// RapidCheck's headers, and the library warpcheck::warpcheck.
//
//   RC_GTEST_PROP(Transpose, TwiceChangesNothing, ()) {
//     const auto a = *warpcheck::gen::matrix<double>({.dominant = true});
//     RC_ASSERT(transposed(transposed(a)) == a);
//   }
#pragma once

#include <rapidcheck.h>

#include <cstdint>
#include <ostream>
#include <tuple>
#include <vector>

namespace warpcheck {

/// Block CSR: zero-based, with row-major blocks of n_var rows by n_eqn columns.
template <class T, class Index = int>
struct HostMatrix {
  Index block_rows = 0;
  Index block_cols = 0;
  Index n_var = 1;
  Index n_eqn = 1;
  std::vector<Index> row_ptr;
  std::vector<Index> col_ind;
  std::vector<T> values;

  auto fields() const {
    return std::tie(block_rows, block_cols, n_var, n_eqn, row_ptr, col_ind, values);
  }

  friend bool operator==(const HostMatrix& a, const HostMatrix& b) {
    return a.fields() == b.fields();
  }

  friend std::ostream& operator<<(std::ostream& out, const HostMatrix& a) {
    return out << a.block_rows << " x " << a.block_cols << " blocks of " << a.n_var << "x"
               << a.n_eqn << ", row_ptr = " << rc::toString(a.row_ptr)
               << ", col_ind = " << rc::toString(a.col_ind)
               << ", values = " << rc::toString(a.values);
  }
};

namespace gen {

/// Unless said, a matrix has any shape but at least one row and column, and its columns ascend.
struct MatrixOptions {
  int smallest_block = 1;
  int largest_block = 8;
  bool square_blocks = false;
  bool square = false;
  /// Each of these two makes it square, with square blocks.
  bool dominant = false;
  bool symmetric_pattern = false;
  bool unsorted_columns = false;
};

namespace detail {
rc::Gen<HostMatrix<double, std::int64_t>> matrix(const MatrixOptions& options, bool in_float);
rc::Gen<std::vector<double>> vector(std::int64_t size, bool in_float);
}  // namespace detail

/// It shrinks by rows, columns and blocks, and then to values of 0 and 1, always within the
/// options. The shape of its blocks stays.
template <class T, class Index = int>
rc::Gen<HostMatrix<T, Index>> matrix(const MatrixOptions& options = {}) {
  return rc::gen::map(detail::matrix(options, sizeof(T) == 4), [](const auto& a) {
    return HostMatrix<T, Index>{
        static_cast<Index>(a.block_rows),     static_cast<Index>(a.block_cols),
        static_cast<Index>(a.n_var),          static_cast<Index>(a.n_eqn),
        {a.row_ptr.begin(), a.row_ptr.end()}, {a.col_ind.begin(), a.col_ind.end()},
        {a.values.begin(), a.values.end()}};
  });
}

/// It keeps its size, and shrinks to elements of 0 and 1.
template <class T>
rc::Gen<std::vector<T>> vector(std::int64_t size) {
  return rc::gen::map(detail::vector(size, sizeof(T) == 4),
                      [](const auto& x) { return std::vector<T>(x.begin(), x.end()); });
}

}  // namespace gen
}  // namespace warpcheck
