#include "kernels.hpp"
#include "pattern.cuh"

namespace warpcheck::models {
namespace {

/// The place of an entry among the values, or -1. Columns ascend.
__device__ int64_t find(const Sparse& a, int64_t row, int64_t column) {
  const int64_t wanted = column / a.n_eqn;
  for (Blocks left = blocks_of(a, row / a.n_var); left.begin < left.end;) {
    const int64_t middle = (left.begin + left.end) / 2;
    const int64_t there = column_of(a, middle);
    if (there == wanted) {
      return place_of(a, middle, static_cast<int>(row % a.n_var),
                      static_cast<int>(column % a.n_eqn));
    }
    left = there < wanted ? Blocks{middle + 1, left.end} : Blocks{left.begin, middle};
  }
  return -1;
}

__device__ void note_zero_pivot(const Sparse& a, int64_t row, int& first) {
  const int block_row = static_cast<int>(row / a.n_var) + a.base;
  if (first < 0 || block_row < first) first = block_row;
}

__device__ bool is_strictly_in(Triangle triangle, int64_t row, int64_t column) {
  return triangle.is_upper ? column > row : column < row;
}

template <class Visit>
__device__ void for_each_in_own_row(const Sparse& a, Triangle triangle, Visit visit) {
  const int64_t row = thread_number();
  if (row >= a.rows()) return;
  for_each_in_row(a, row, [&](int64_t column, int64_t at) {
    if (column == row ? !triangle.has_unit_diagonal : is_strictly_in(triangle, row, column))
      visit(at);
  });
}

/// Eliminates what lies left of the diagonal in one row. Lanes share out the entries to its right.
__device__ void eliminate_row(const Sparse& a, int64_t row) {
  const Blocks blocks = blocks_of(a, row / a.n_var);
  const int n = a.n_var;
  const auto column = [&](int64_t entry) { return column_of(a, entry / n) * n + entry % n; };
  const auto place = [&](int64_t entry) {
    return place_of(a, entry / n, static_cast<int>(row % n), static_cast<int>(entry % n));
  };
  for (int64_t entry = blocks.begin * n; entry < blocks.end * n; ++entry) {
    const int64_t pivot_row = column(entry);
    if (pivot_row < 0 || pivot_row >= row) return;
    const int64_t pivot = find(a, pivot_row, pivot_row);
    if (pivot < 0) continue;
    const double multiplier = a.values[place(entry)] / a.values[pivot];
    __syncwarp();
    if (threadIdx.x == 0) a.values.set(place(entry), multiplier);
    for (int64_t later = entry + 1 + threadIdx.x; later < blocks.end * n; later += warp) {
      const int64_t above = column(later) < 0 ? -1 : find(a, pivot_row, column(later));
      if (above >= 0)
        a.values.set(place(later), a.values[place(later)] - multiplier * a.values[above]);
    }
    __syncwarp();
  }
}

}  // namespace

__global__ void analyse(Sparse a, bool needs_diagonal, int* zero_pivot) {
  int first_missing = -1;
  for (int64_t row = 0; row < a.block_rows; ++row) {
    const Blocks blocks = blocks_of(a, row);
    bool has_diagonal = false;
    for (int64_t block = blocks.begin, before = -1; block < blocks.end; ++block) {
      const int64_t column = column_of(a, block);
      if (column <= before)
        printf("the columns of row %ld of matrix A do not ascend", row + a.base);
      has_diagonal = has_diagonal || column == row;
      before = column;
    }
    if (needs_diagonal && !has_diagonal) note_zero_pivot(a, row * a.n_var, first_missing);
  }
  *zero_pivot = first_missing;
}

/// With no exchange of rows inside a block, block ILU0 is the scalar one of the same entries.
__global__ void factor_ilu0(Sparse a, Boost boost, int* zero_pivot) {
  int first_zero = -1;
  for (int64_t row = 0; row < a.rows(); ++row) {
    eliminate_row(a, row);
    if (threadIdx.x == 0) {
      const int64_t pivot = find(a, row, row);
      if (pivot >= 0 && boost.is_on && fabs(a.values[pivot]) <= boost.tolerance.get()) {
        a.values.set(pivot, boost.value.get());
      }
      if (pivot < 0 || a.values[pivot] == 0) note_zero_pivot(a, row, first_zero);
    }
    __syncwarp();
  }
  if (threadIdx.x == 0) *zero_pivot = first_zero;
}

/// A stored row of a transposed matrix is a column, so its unknown is taken from the others.
__global__ void solve_triangle(Scalar alpha, Sparse a, Triangle triangle, Dense rhs, Dense x,
                               int* zero_pivot) {
  int first_zero = -1;
  for (int64_t row = 0; row < a.rows(); ++row) x.set(row, 0, alpha.get() * rhs(row));
  for (int64_t step = 0; step < a.rows(); ++step) {
    const int64_t row = triangle.is_upper == a.is_transposed ? step : a.rows() - 1 - step;
    double sum = x(row);
    double diagonal = triangle.has_unit_diagonal ? 1 : 0;
    for_each_in_row(a, row, [&](int64_t column, int64_t at) {
      if (column == row && !triangle.has_unit_diagonal) diagonal += a.values[at];
      if (!a.is_transposed && is_strictly_in(triangle, row, column))
        sum -= a.values[at] * x(column);
    });
    if (diagonal == 0) note_zero_pivot(a, row, first_zero);
    x.set(row, 0, sum / diagonal);
    if (!a.is_transposed) continue;
    for_each_in_row(a, row, [&](int64_t column, int64_t at) {
      if (is_strictly_in(triangle, row, column))
        x.set(column, 0, x(column) - a.values[at] * x(row));
    });
  }
  if (zero_pivot != nullptr) *zero_pivot = first_zero;
}

__global__ void copy_triangle(Sparse a, Triangle triangle, Values copy) {
  for_each_in_own_row(a, triangle, [&](int64_t at) { copy.set(at, a.values[at]); });
}

__global__ void copy_diagonal(Sparse a, Values diagonal, Values copy) {
  const int64_t row = thread_number();
  if (row >= a.rows()) return;
  for_each_in_row(a, row, [&](int64_t column, int64_t at) {
    if (column == row) copy.set(at, diagonal[row]);
  });
}

__global__ void compare_triangle(Sparse a, Triangle triangle, Values copy) {
  for_each_in_own_row(a, triangle, [&](int64_t at) {
    if (a.values[at] == copy[at] || isnan(a.values[at])) return;
    printf(
        "value %ld of matrix A is %g, but the analysis has kept %g, which the solve uses; call "
        "cusparseSpSV_updateMatrix after a change",
        at, a.values[at], copy[at]);
  });
}

/// Gaussian elimination. An exchange of rows gives U a second diagonal above its own.
__global__ void solve_tridiagonal(Tridiagonal a, bool pivots, Dense x, double* work) {
  const int64_t system = thread_number();
  const int64_t n = x.rows;
  if (system >= x.cols) return;
  struct Row {
    double at[3];
    double rhs;
  };
  double* const u = work + 3 * n * system;
  // cuSPARSE multiplies the two corners by zero, so a NaN there spoils the result.
  const double corners = 0 * a.lower(0, system) + 0 * a.upper(n - 1, system);
  Row row{{a.diag(0, system) + corners, n > 1 ? a.upper(0, system) : 0, 0}, x(0, system)};
  for (int64_t i = 0; i < n; ++i) {
    Row next{};
    if (i + 1 < n) {
      next = {
          {a.lower(i + 1, system), a.diag(i + 1, system), i + 2 < n ? a.upper(i + 1, system) : 0},
          x(i + 1, system)};
    }
    const bool exchanges = pivots && fabs(next.at[0]) > fabs(row.at[0]);
    const Row pivot = exchanges ? next : row;
    const Row other = exchanges ? row : next;
    for (int k = 0; k < 3; ++k) u[3 * i + k] = pivot.at[k];
    x.set(i, system, pivot.rhs);
    const double multiplier = other.at[0] / pivot.at[0];
    row = {{other.at[1] - multiplier * pivot.at[1], other.at[2] - multiplier * pivot.at[2], 0},
           other.rhs - multiplier * pivot.rhs};
  }
  double after[2] = {};
  for (int64_t i = n - 1; i >= 0; --i) {
    const double unknown =
        (x(i, system) - u[3 * i + 1] * after[0] - u[3 * i + 2] * after[1]) / u[3 * i];
    x.set(i, system, unknown);
    after[1] = after[0];
    after[0] = unknown;
  }
}

}  // namespace warpcheck::models
