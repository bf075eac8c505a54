// The operands of the models' kernels. Their types are known only as they run, and all arithmetic
// is in double, so that one plain kernel serves every form of a routine.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpcheck::models {

using std::int64_t;

/// An array whose elements are `Narrow` or else `Wide`.
template <class Narrow, class Wide>
struct Array {
  Array() = default;
  Array(const void* first, bool wide) : data(const_cast<void*>(first)), is_wide(wide) {}
  Array(const Narrow* first) : Array(first, false) {}
  Array(const Wide* first) : Array(first, true) {}

  __host__ __device__ Wide operator[](int64_t i) const {
    return is_wide ? static_cast<const Wide*>(data)[i] : static_cast<const Narrow*>(data)[i];
  }
  __host__ __device__ void set(int64_t i, Wide value) const {
    if (is_wide) {
      static_cast<Wide*>(data)[i] = value;
    } else {
      static_cast<Narrow*>(data)[i] = static_cast<Narrow>(value);
    }
  }
  std::size_t bytes_of(int64_t count) const {
    return count * (is_wide ? sizeof(Wide) : sizeof(Narrow));
  }

  void* data = nullptr;
  bool is_wide = false;
};

using Values = Array<float, double>;
using Indices = Array<int, int64_t>;

/// Read by the call, or else by the kernel.
struct Scalar {
  __host__ __device__ double get() const {
    return on_device.data != nullptr ? on_device[0] : value;
  }

  double value = 0;
  Values on_device{};
};

/// A vector is one column.
struct Dense {
  __host__ __device__ double operator()(int64_t row, int64_t col = 0) const {
    return values[first + row * row_step + col * col_step];
  }
  __host__ __device__ void set(int64_t row, int64_t col, double value) const {
    values.set(first + row * row_step + col * col_step, value);
  }
  Dense transposed() const { return {values, cols, rows, col_step, row_step, first}; }

  Values values;
  int64_t rows = 0;
  int64_t cols = 1;
  int64_t row_step = 1;
  int64_t col_step = 0;
  /// Not 0 if a step is negative.
  int64_t first = 0;
};

/// Block CSR, of which CSR and the transpose of CSC are cases; or COO.
struct Sparse {
  __host__ __device__ int64_t rows() const { return block_rows * n_var; }
  __host__ __device__ int64_t cols() const { return block_cols * n_eqn; }
  __host__ __device__ int64_t entries() const { return blocks * n_var * n_eqn; }

  int64_t block_rows = 0;
  int64_t block_cols = 0;
  int64_t blocks = 0;
  /// In COO, the row of each entry.
  Indices row_ptr;
  Indices col_ind;
  Values values;
  int base = 0;
  int n_var = 1;
  int n_eqn = 1;
  bool column_major = false;
  bool is_coo = false;
  /// The operand is the transpose of what the rest describes.
  bool is_transposed = false;
  /// For messages: 'A' or 'B'.
  char letter = 'A';
  /// The generic routines go by the count of entries as well as by the offsets.
  bool offsets_span_all = false;
};

struct Triangle {
  bool is_upper = false;
  bool has_unit_diagonal = false;

  bool operator==(const Triangle& other) const {
    return is_upper == other.is_upper && has_unit_diagonal == other.has_unit_diagonal;
  }
};

/// Pivots of at most `tolerance` become `value`.
struct Boost {
  bool is_on = false;
  Scalar tolerance;
  Scalar value;
};

/// A system is a column of each.
struct Tridiagonal {
  Dense lower;
  Dense diag;
  Dense upper;
};

/// The first and the last word of a workspace hold the number of the analysis that filled it.
struct Stamp {
  int64_t* first = nullptr;
  int64_t* last = nullptr;
  int64_t number = 0;
};

}  // namespace warpcheck::models
