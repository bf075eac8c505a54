// The same operations through cuSPARSE, in the target warpcheck::kernels_cusparse.
// What cuSPARSE cannot do is refused with Unsupported. T is float or double. Copies of an object
// share its state.
#pragma once

#include <memory>

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/span.hpp>
#include <warpcheck/kernels/spmm.hpp>
#include <warpcheck/kernels/triangular.hpp>
#include <warpcheck/kernels/tridiagonal.hpp>

struct cusparseContext;

namespace warpcheck::kernels::cusparse {

/// A cuSPARSE handle, which is slow to make. Copies share it, and belong to one host thread.
class Handle {
 public:
  Handle();
  /// The cusparseHandle_t, set to work on `stream`.
  cusparseContext* on(cudaStream_t stream) const;

 private:
  std::shared_ptr<cusparseContext> handle_;
};

/// Whether cusparseSpMV takes BSR matrices, as it does from cuSPARSE 12.6.3 on.
bool has_generic_bsr();

enum class SpmvRoutine {
  /// cusparseSpMV on a BSR matrix, or on a CSR matrix for 1x1 blocks. Without has_generic_bsr(),
  /// larger blocks go to bsrmv.
  generic,
  /// The older bsrmv, for 32-bit indices and blocks from 2x2.
  bsrmv,
  /// cusparseSpMV with A^T in the place of A, for 1x1 blocks.
  transposed
};

/// y = alpha A x + beta y, for square blocks and ascending columns. It views the matrix.
template <class T>
class Spmv {
 public:
  Spmv(const Handle& handle, const BlockMatrixView<T>& a,
       SpmvRoutine routine = SpmvRoutine::generic);

  /// The first call allocates cuSPARSE's workspace.
  void multiply(T alpha, DeviceSpan<const T> x, T beta, DeviceSpan<T> y,
                cudaStream_t stream = nullptr);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Y = alpha A X + beta Y: cusparseSpMM for 1x1 blocks, and bsrmm for larger square ones. It views
/// the matrix.
template <class T>
class Spmm {
 public:
  Spmm(const Handle& handle, const BlockMatrixView<T>& a);

  void multiply(T alpha, const Columns<const T>& x, T beta, const Columns<T>& y,
                cudaStream_t stream = nullptr);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// cusparseSpSV, for 1x1 blocks. It views the matrix, whose values must not change.
template <class T>
class TriangularSolver {
 public:
  TriangularSolver(const Handle& handle, const BlockMatrixView<T>& a, Triangle triangle,
                   Diagonal diagonal = Diagonal::stored);

  /// The first call analyzes the matrix.
  void apply(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream = nullptr);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// cusparseSpGEMM, csrgeam2 and Csr2cscEx2, for 1x1 blocks and 32-bit indices. They wait for
/// `stream`.
template <class T>
BlockMatrix<T> spgemm(const Handle& handle, const BlockMatrixView<T>& left,
                      const BlockMatrixView<T>& right, cudaStream_t stream = nullptr);
template <class T>
BlockMatrix<T> spadd(const Handle& handle, const BlockMatrixView<T>& left,
                     const BlockMatrixView<T>& right, cudaStream_t stream = nullptr);
template <class T>
BlockMatrix<T> transpose(const Handle& handle, const BlockMatrixView<T>& a,
                         cudaStream_t stream = nullptr);

/// Solves systems of n >= 3 whose lower[0] and upper[n - 1] are zero. Without pivoting this is
/// gtsv2StridedBatch. With it, gtsv2 takes the whole batch as one system, which needs stride == n.
template <class T>
class Tridiagonal {
 public:
  /// Views the matrices, and allocates cuSPARSE's workspace.
  Tridiagonal(const Handle& handle, const TridiagonalBatch<T>& a,
              Pivoting pivoting = Pivoting::none);

  /// x may be rhs itself, which saves a copy.
  void solve(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream = nullptr);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// NVIDIA has marked these routines for removal. The CMake target defines the macro if they are
// gone.
#ifndef WARPCHECK_NO_CUSPARSE_ILU0

/// Whether bsrilu02 and bsrsv2 use the levels that their analysis finds.
enum class Levels { used, unused };

/// bsrilu02 with two bsrsv2, for 32-bit indices and ascending columns. It views the pattern.
template <class T>
class Ilu0 {
 public:
  /// Analyzes the matrix, and throws Breakdown for a missing diagonal block. The factors come with
  /// the first update.
  Ilu0(const Handle& handle, const BlockMatrixView<T>& a, Levels levels = Levels::used,
       cudaStream_t stream = nullptr);

  /// Copies the values and factors them. Waits for `stream`, and throws Breakdown for a zero pivot.
  void update(DeviceSpan<const T> values, cudaStream_t stream = nullptr);

  /// The steps of update: bsrilu02 overwrites factors(), which must hold the matrix's values.
  DeviceSpan<T> factors();
  void factor_in_place(cudaStream_t stream = nullptr);
  void check_pivots(cudaStream_t stream = nullptr);

  /// x = relaxation U^-1 L^-1 rhs. x may be rhs itself. It refuses until an update has succeeded.
  void apply(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream = nullptr);
  void set_relaxation(T relaxation);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

#endif

}  // namespace warpcheck::kernels::cusparse
