// cuSPARSE, within the contracts that it documents.
#pragma once

#include <cstdint>

#include <warpcheck/kernels/cusparse.hpp>

#include "views.hpp"

namespace warpcheck::subjects {

namespace cusparse = kernels::cusparse;
using kernels::device_span;

/// Made on first use, so that merely loading this module does not start cuSPARSE. It is never
/// destroyed, as the CUDA runtime may be gone by then.
inline const cusparse::Handle& handle() {
  static const auto* const shared = new cusparse::Handle;
  return *shared;
}

template <class T, class Index>
Subject with_cusparse(SpmvDeclaration<T, Index> declaration) {
  // bsrmv, which an older cuSPARSE needs for blocks, takes only 32-bit indices.
  const bool takes_blocks = sizeof(Index) == 4 || cusparse::has_generic_bsr();
  // The limit on rows keeps cases of 2^31 values from 32-bit indices, with which they are refused.
  return declaration.sizes(1, sizeof(Index) == 4 ? 500'000 : INT32_MAX)
      .square_blocks()
      .block_sizes(1, takes_blocks ? kernels::max_block_size : 1)
      .any_block_order()
      .any_index_base()
      .alpha_beta()
      .any_stream()
      .run([](const auto& a) {
        const auto matrix = matrix_of(a);
        cusparse::Spmv<T>(handle(), matrix)
            .multiply(a.alpha, device_span(a.x, matrix.shape().cols(), "x"), a.beta,
                      device_span(a.y, matrix.shape().rows(), "y"), a.stream);
      });
}

template <class T>
Subject with_cusparse(TridiagonalDeclaration<T> declaration) {
  return declaration.sizes(3, 4097).any_stride().in_place_or_not().any_stream().run(
      [](const auto& a) {
        const auto systems = systems_of(a);
        const std::size_t size = systems.shape.extent();
        cusparse::Tridiagonal<T>(handle(), systems)
            .solve(device_span(a.rhs, size, "rhs"), device_span(a.x, size, "x"), a.stream);
      });
}

template <class Declaration>
Declaration& with_scalar_entries(Declaration& declaration) {
  return declaration.block_sizes(1, 1).any_index_base().any_stream();
}

template <class T>
Subject transposed_with_cusparse(SpmvDeclaration<T, int> declaration) {
  return with_scalar_entries(declaration)
      .transposed()
      .tall_matrices()
      .alpha_beta()
      .run([](const auto& a) {
        cusparse::Spmv<T>(handle(), matrix_of(a), cusparse::SpmvRoutine::transposed)
            .multiply(a.alpha, device_span(a.x, a.block_rows, "x"), a.beta,
                      device_span(a.y, a.block_cols, "y"), a.stream);
      });
}

template <class T>
Subject with_cusparse(SpmmDeclaration<T, int> declaration) {
  return with_scalar_entries(declaration).tall_matrices().alpha_beta().run([](const auto& a) {
    cusparse::Spmm<T>(handle(), matrix_of(a))
        .multiply(a.alpha, columns_of(a.x, a.columns, a.ldx, "x"), a.beta,
                  columns_of(a.y, a.columns, a.ldy, "y"), a.stream);
  });
}

template <class T>
Subject with_cusparse(TriangularSolveDeclaration<T, int> declaration) {
  return with_scalar_entries(declaration).either_triangle().run([](const auto& a) {
    cusparse::TriangularSolver<T>(handle(), matrix_of(a), triangle_of(a), diagonal_of(a))
        .apply(device_span(a.rhs, a.block_rows, "rhs"), device_span(a.x, a.block_rows, "x"),
               a.stream);
  });
}

template <class T>
Subject with_cusparse(SparseResultDeclaration<SpgemmArguments<T, int>> declaration) {
  return with_scalar_entries(declaration).tall_matrices().run([](const auto& a) {
    deliver(cusparse::spgemm(handle(), matrix_of(a.left), matrix_of(a.right), a.stream), a.result,
            a.stream);
  });
}

template <class T>
Subject with_cusparse(SparseResultDeclaration<SpaddArguments<T, int>> declaration) {
  return with_scalar_entries(declaration).tall_matrices().run([](const auto& a) {
    deliver(cusparse::spadd(handle(), matrix_of(a.left), matrix_of(a.right), a.stream), a.result,
            a.stream);
  });
}

template <class T>
Subject with_cusparse(SparseResultDeclaration<TransposeArguments<T, int>> declaration) {
  return with_scalar_entries(declaration).tall_matrices().run([](const auto& a) {
    deliver(cusparse::transpose(handle(), matrix_of(a), a.stream), a.result, a.stream);
  });
}

#ifndef WARPCHECK_NO_CUSPARSE_ILU0
template <class T>
Subject with_cusparse(PlainPreconditionerDeclaration<T, int, T> declaration) {
  return declaration.any_block_order()
      .any_index_base()
      .refuses_missing_diagonal()
      .refuses_zero_pivot()
      .relaxation()
      .in_place_or_not()
      .any_stream()
      .set_up([](const auto& a) {
        const auto matrix = matrix_of(a);
        cusparse::Ilu0<T> factors(handle(), matrix, cusparse::Levels::used, a.stream);
        factors.update(matrix.values(), a.stream);
        return factors;
      })
      .update([](auto& factors, const auto& a) { factors.update(matrix_of(a).values(), a.stream); })
      .apply(apply_preconditioner);
}
#endif

}  // namespace warpcheck::subjects
