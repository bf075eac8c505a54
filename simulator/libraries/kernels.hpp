// The models' kernels. Each says how many threads it takes. What one prints is a finding.
#pragma once

#include "operands.hpp"

namespace warpcheck::models {

inline constexpr int warp = 32;

// dense.cu

enum class Update { scale, copy, add, swap };
enum class Reduction { dot, norm, absolute_sum, largest };

/// One for each entry of y: y = alpha y, y = x, y += alpha x, or an exchange.
__global__ void update(Update what, Scalar alpha, Dense x, Dense y);
/// A warp. The position of the largest counts from 1, and goes to `position`.
__global__ void reduce(Reduction what, Dense x, Dense y, Values result, Indices position);
/// One for each entry of C = alpha A B + beta C.
__global__ void multiply_dense(Scalar alpha, Dense a, Dense b, Scalar beta, Dense c);
/// One, for each of these two.
__global__ void set_stamp(Stamp stamp);
__global__ void check_stamp(Stamp stamp);

// products.cu

/// C = alpha A B + beta C: one for each entry of C, if A is by rows; or else one for each column.
__global__ void multiply_by_rows(Scalar alpha, Sparse a, Dense b, Scalar beta, Dense c);
__global__ void multiply_by_entries(Scalar alpha, Sparse a, Dense b, Scalar beta, Dense c);
/// One, for all of these. `product` has room for as many entries as there are terms.
__global__ void count_terms(Sparse a, Sparse b, int64_t* count);
__global__ void multiply_sparse(Sparse a, Sparse b, Sparse product);
__global__ void copy_sparse(Scalar alpha, Sparse from, Sparse to);
/// `next` has an element for each column. With no values, only the pattern is transposed.
__global__ void transpose(Sparse a, Sparse transposed, int64_t* next);
__global__ void expand_rows(Sparse a, Indices row_ind);
__global__ void compress_rows(Sparse coo, Indices row_ptr);

// solvers.cu. A `zero_pivot` gets the number of the first block row that has one, or -1.

/// One. It checks that columns ascend, and that there are diagonal blocks if they are needed.
__global__ void analyse(Sparse a, bool needs_diagonal, int* zero_pivot);
/// A warp.
__global__ void factor_ilu0(Sparse a, Boost boost, int* zero_pivot);
/// One. `zero_pivot` may be null.
__global__ void solve_triangle(Scalar alpha, Sparse a, Triangle triangle, Dense rhs, Dense x,
                               int* zero_pivot);
/// One for each row, for these three. They copy the triangle's values, or only its diagonal from a
/// vector; and report a value that is not as it was copied.
__global__ void copy_triangle(Sparse a, Triangle triangle, Values copy);
__global__ void copy_diagonal(Sparse a, Values diagonal, Values copy);
__global__ void compare_triangle(Sparse a, Triangle triangle, Values copy);
/// One for each column of x, which holds the right-hand sides. `work` has 3 values for each of x's.
__global__ void solve_tridiagonal(Tridiagonal a, bool pivots, Dense x, double* work);

}  // namespace warpcheck::models
