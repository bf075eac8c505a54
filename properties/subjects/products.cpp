// The library's products, sums and sparse results, with the widest contracts that they keep. The
// types share their kernels, so the slowest cases run with one pair only.
#include <warpcheck/kernels/sparse_results.hpp>
#include <warpcheck/kernels/spmv.hpp>
#include <warpcheck/kernels/vectors.hpp>

#include "contracts.hpp"

namespace warpcheck::subjects {
namespace {

using kernels::device_span;

/// About half of the cases get a workspace.
template <class T, class Index>
Subject declare(SpmvDeclaration<T, Index> declaration) {
  return with_any_blocks(declaration).tall_matrices().alpha_beta().run([](const auto& a) {
    const auto matrix = matrix_of(a);
    const auto x = device_span(a.x, matrix.shape().cols(), "x");
    const auto y = device_span(a.y, matrix.shape().rows(), "y");
    if (a.blocks % 2 == 0) return kernels::spmv(a.alpha, matrix, x, a.beta, y, a.stream);
    kernels::DeviceVector<T> workspace(kernels::spmv_workspace_size(matrix.shape()));
    kernels::spmv(a.alpha, matrix, x, a.beta, y, workspace, a.stream);
  });
}

template <class T, class Index>
Subject declare_transposed(SpmvDeclaration<T, Index> declaration) {
  return with_any_blocks(declaration)
      .transposed()
      .tall_matrices()
      .alpha_beta()
      .duplicate_entries()
      .refuses_invalid_pattern()
      .set_up(
          [](const auto& a) { return kernels::TransposedSpmv(matrix_of(a).pattern(), a.stream); })
      .update([](auto&, const auto&) {})
      .apply([](const auto& product, const auto& a) {
        const auto matrix = matrix_of(a);
        product.multiply(a.alpha, matrix.values(), device_span(a.x, matrix.shape().rows(), "x"),
                         a.beta, device_span(a.y, matrix.shape().cols(), "y"), a.stream);
      });
}

template <class T, class Index>
Subject declare(SpmmDeclaration<T, Index> declaration) {
  return with_any_blocks(declaration).tall_matrices().alpha_beta().run([](const auto& a) {
    kernels::spmm(a.alpha, matrix_of(a), columns_of(a.x, a.columns, a.ldx, "x"), a.beta,
                  columns_of(a.y, a.columns, a.ldy, "y"), a.stream);
  });
}

template <class T>
Subject declare(DotDeclaration<T, int> declaration) {
  return with_any_arrays(declaration).run([](const auto& a) {
    kernels::DeviceBuffer workspace(kernels::reduction_workspace_bytes);
    kernels::dot(device_span(a.x, a.n, "x"), device_span(a.y, a.n, "y"),
                 device_span(a.result, 1, "result"), workspace, a.stream);
  });
}

template <class T>
Subject declare(Norm2Declaration<T, int> declaration) {
  return with_any_arrays(declaration).run([](const auto& a) {
    kernels::DeviceBuffer workspace(kernels::reduction_workspace_bytes);
    kernels::norm2(device_span(a.x, a.n, "x"), device_span(a.result, 1, "result"), workspace,
                   a.stream);
  });
}

template <class T>
Subject declare(AxpbyDeclaration<T, int> declaration) {
  return with_any_arrays(declaration).beta_zero_overwrites().run([](const auto& a) {
    kernels::axpby(a.alpha, device_span(a.x, a.n, "x"), a.beta, device_span(a.y, a.n, "y"),
                   a.stream);
  });
}

/// One kernel serves every size of block, so a few will do. The result is the library's own, and
/// only copied to the subject's arrays, so nothing is asked of those.
template <class Declaration>
Declaration& with_any_terms(Declaration& declaration) {
  return declaration.accepts(kernel_memory)
      .refuses_invalid_sizes()
      .refuses_invalid_pattern()
      .unaligned_pointers()
      .any_stream()
      .empty_problems()
      .block_sizes(1, 3)
      .any_block_order()
      .tall_matrices()
      .exact_pattern();
}

template <class Declaration, class Make>
Subject declare_result(Declaration declaration, const Make& make) {
  return with_any_terms(declaration)
      .any_index_base()
      .unsorted_columns()
      .duplicate_entries()
      .run([make](const auto& a) { deliver(make(a), a.result, a.stream); });
}

template <class T, class Index>
Subject declare(AssembleDeclaration<T, Index> declaration) {
  return with_any_terms(declaration).run([](const auto& a) {
    const kernels::BlockShape shape{a.block_rows, a.block_cols, a.blocks,
                                    a.n_var,      a.n_var,      layout_of(a)};
    deliver(kernels::assemble(shape, a.row_ind, a.col_ind, a.values, a.stream), a.result, a.stream);
  });
}

constexpr auto multiply = [](const auto& a) {
  return kernels::spgemm(matrix_of(a.left), matrix_of(a.right), a.stream);
};
constexpr auto add = [](const auto& a) {
  return kernels::spadd(matrix_of(a.left), matrix_of(a.right), a.stream);
};
constexpr auto mirror = [](const auto& a) { return kernels::transpose(matrix_of(a), a.stream); };

const Subject subjects[] = {
    declare(spmv<double, int>("spmv_f64_i32")),
    declare(spmv<double, unsigned long>("spmv_f64_u64").short_sweep()),
    declare(spmv<float, int>("spmv_f32_i32").short_sweep()),
    declare(spmv<float, unsigned long>("spmv_f32_u64").short_sweep()),
    declare_transposed(spmv<double, int>("transposed_spmv_f64_i32").short_sweep()),
    declare_transposed(
        spmv<float, long>("transposed_spmv_f32_i64").sizes(1, 40).row_lengths(0, 14)),
    declare(spmm<double, int>("spmm_f64_i32")),
    declare(dot<double>("dot_f64")),
    declare(dot<float>("dot_f32")),
    declare(norm2<double>("norm2_f64")),
    declare(norm2<float>("norm2_f32")),
    declare(axpby<double>("axpby_f64")),
    declare(axpby<float>("axpby_f32")),
    declare_result(spgemm<double, int>("spgemm_f64_i32").short_sweep(), multiply),
    declare_result(spadd<float, long>("spadd_f32_i64").short_sweep(), add),
    declare_result(transpose<double, int>("transpose_f64_i32").short_sweep(), mirror),
    declare(assemble<double, long>("assemble_f64_i64")),
    // The other width of indices takes other loads, and no more, so small cases will do.
    declare(spmm<float, long>("spmm_f32_i64").sizes(1, 40).row_lengths(0, 9).columns(1, 9)),
    declare(spmm<float, int>("spmm_f32_i32").sizes(1, 6).row_lengths(0, 5).columns(1, 9)),
    declare(spmm<double, long>("spmm_f64_i64").sizes(1, 6).row_lengths(0, 5).columns(1, 9)),
    declare_result(
        spgemm<float, long>("spgemm_f32_i64").sizes(1, 6).row_lengths(0, 4).columns(1, 12),
        multiply),
    declare_result(spadd<double, int>("spadd_f64_i32").sizes(1, 6).row_lengths(0, 4).columns(1, 12),
                   add),
    declare_result(
        transpose<float, long>("transpose_f32_i64").sizes(1, 6).row_lengths(0, 4).columns(1, 12),
        mirror),
    declare(assemble<float, int>("assemble_f32_i32").sizes(1, 6).triplets(1, 20).columns(1, 6)),
};

}  // namespace
}  // namespace warpcheck::subjects
