// The kernel library, with the widest contracts that it keeps.
#include <warpcheck/kernels/dilu.hpp>
#include <warpcheck/kernels/ilu0.hpp>
#include <warpcheck/kernels/jacobi.hpp>
#include <warpcheck/kernels/spmv.hpp>
#include <warpcheck/kernels/tridiagonal.hpp>

#include "views.hpp"

namespace warpcheck::subjects {
namespace {

using kernels::device_span;
using kernels::Dilu;
using kernels::Ilu0;
using kernels::Jacobi;
using kernels::Pivoting;

template <class Declaration>
Declaration& with_any_arrays(Declaration&& declaration) {
  return declaration.accepts(kernel_memory)
      .refuses_other_memory()
      .refuses_null_pointers()
      .refuses_invalid_sizes()
      .unaligned_pointers()
      .any_stream()
      .empty_problems();
}

/// The types share their kernels, so the slowest cases of each operation run with one pair only.
template <class T, class Index, class Declaration>
Declaration& swept_for_types(Declaration&& declaration) {
  constexpr bool in_full = std::is_same_v<T, double> && std::is_same_v<Index, int>;
  return in_full ? declaration : declaration.short_sweep();
}

template <template <class, class> class Declaration, class T, class Index>
Declaration<T, Index>& with_any_blocks(Declaration<T, Index>& declaration) {
  return with_any_arrays(swept_for_types<T, Index>(declaration))
      .block_sizes(1, kernels::max_block_size)
      .any_block_order()
      .any_index_base()
      .unsorted_columns();
}

template <class T, class Index>
Subject declare_spmv(const char* name) {
  auto declaration = spmv<T, Index>(name);
  return with_any_blocks(declaration).tall_matrices().alpha_beta().run([](const auto& a) {
    const auto matrix = matrix_of(a);
    kernels::spmv(a.alpha, matrix, device_span(a.x, matrix.shape().cols(), "x"), a.beta,
                  device_span(a.y, matrix.shape().rows(), "y"), a.stream);
  });
}

template <class T>
Subject declare_tridiagonal(const char* name, Pivoting pivoting) {
  auto declaration = swept_for_types<T, int>(tridiagonal<T>(name));
  return with_any_arrays(pivoting == Pivoting::none ? declaration : declaration.pivoting())
      .sizes(1, 16385)
      .any_stride()
      .ignores_corners()
      .in_place_or_not()
      .run([pivoting](const auto& a) {
        const auto systems = systems_of(a);
        const std::size_t size = systems.shape.extent();
        kernels::DeviceBuffer workspace(
            kernels::tridiagonal_workspace_bytes<T>(systems.shape, pivoting));
        kernels::solve_tridiagonal(systems, device_span(a.rhs, size, "rhs"),
                                   device_span(a.x, size, "x"), pivoting, workspace, a.stream);
      });
}

template <class Declaration>
Declaration& with_any_pattern(Declaration&& declaration) {
  return with_any_blocks(declaration)
      .refuses_invalid_pattern()
      .refuses_missing_diagonal()
      .refuses_zero_pivot();
}

template <class Preconditioner, class Declaration>
auto from_device(Declaration&& declaration) {
  return with_any_pattern(declaration)
      .set_up([](const auto& a) { return Preconditioner(matrix_of(a), a.stream); })
      .update([](auto& m, const auto& a) { m.update(matrix_of(a).values(), a.stream); });
}

template <class Preconditioner, class Declaration>
auto from_host(Declaration&& declaration) {
  constexpr Memory host_memory =
      Memory::pageable | Memory::pinned | Memory::registered | Memory::managed;
  return with_any_pattern(declaration)
      .accepts("row_ptr", host_memory)
      .accepts("col_ind", host_memory)
      .accepts("values", host_memory)
      .set_up([](const auto& a) {
        return Preconditioner::from_host(shape_of(a), a.row_ptr, a.col_ind, a.values, a.stream);
      })
      .update([](auto& m, const auto& a) {
        m.update(kernels::host_span(a.values, shape_of(a).values(), "values"), a.stream);
      });
}

template <class Declaration>
Declaration& with_any_vectors(Declaration&& declaration) {
  return declaration.relaxation().in_place_or_not();
}

template <class Preconditioner, class Declaration>
Subject declare_preconditioner(Declaration declaration) {
  return from_device<Preconditioner>(with_any_vectors(declaration)).apply(apply_preconditioner);
}

template <class Preconditioner, class Declaration>
Subject declare_preconditioner_from_host(Declaration declaration) {
  return from_host<Preconditioner>(with_any_vectors(declaration)).apply(apply_preconditioner);
}

template <class T, class Index>
Subject declare_inverses_from_host(const char* name) {
  return from_host<Jacobi<T>>(jacobi<T, Index>(name).writes_inverses())
      .apply([](const auto& m, const auto& a) {
        const auto inverses = m.inverses();
        kernels::copy(inverses, device_span(a.inverses, inverses.size(), "inverses"), a.stream);
      });
}

const Subject subjects[] = {
    declare_spmv<double, int>("spmv_f64_i32"),
    declare_spmv<double, unsigned long>("spmv_f64_u64"),
    declare_spmv<float, int>("spmv_f32_i32"),
    declare_spmv<float, unsigned long>("spmv_f32_u64"),
    declare_tridiagonal<double>("tridiagonal_f64", Pivoting::none),
    declare_tridiagonal<float>("tridiagonal_f32", Pivoting::none),
    declare_tridiagonal<double>("tridiagonal_pivoting_f64", Pivoting::partial),
    declare_tridiagonal<float>("tridiagonal_pivoting_f32", Pivoting::partial),
    declare_preconditioner<Ilu0<double>>(ilu0<double, int>("ilu0_f64_i32")),
    declare_preconditioner<Ilu0<float>>(ilu0<float, long>("ilu0_f32_i64")),
    declare_preconditioner_from_host<Ilu0<float>>(
        ilu0<float, unsigned long>("ilu0_from_host_f32_u64")),
    declare_preconditioner<Dilu<double>>(dilu<double, int>("dilu_f64_i32")),
    declare_preconditioner_from_host<Dilu<float>>(dilu<float, long>("dilu_from_host_f32_i64")),
    declare_preconditioner<Jacobi<double>>(jacobi<double, int>("jacobi_f64_i32")),
    declare_preconditioner<Jacobi<float>>(jacobi<float, long>("jacobi_f32_i64")),
    declare_inverses_from_host<double, unsigned long>("jacobi_inverses_from_host_f64_u64"),
};

}  // namespace
}  // namespace warpcheck::subjects
