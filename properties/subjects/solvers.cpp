// The library's solvers, with the widest contracts that they keep. The types share their kernels,
// so the slowest cases run with one pair only.
#include <warpcheck/kernels/block_tridiagonal.hpp>
#include <warpcheck/kernels/dilu.hpp>
#include <warpcheck/kernels/ilu0.hpp>
#include <warpcheck/kernels/jacobi.hpp>
#include <warpcheck/kernels/lu_sgs.hpp>
#include <warpcheck/kernels/triangular.hpp>
#include <warpcheck/kernels/tridiagonal.hpp>

#include "contracts.hpp"

namespace warpcheck::subjects {
namespace {

using kernels::device_span;
using kernels::Dilu;
using kernels::Ilu0;
using kernels::Jacobi;
using kernels::Pivoting;

template <class T>
Subject declare_tridiagonal(TridiagonalDeclaration<T> declaration, Pivoting pivoting) {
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
  return from_host<Jacobi<T>>(jacobi<T, Index>(name).short_sweep().writes_inverses())
      .apply([](const auto& m, const auto& a) {
        const auto inverses = m.inverses();
        kernels::copy(inverses, device_span(a.inverses, inverses.size(), "inverses"), a.stream);
      });
}

template <class T, class Index>
Subject declare_triangular(TriangularSolveDeclaration<T, Index> declaration) {
  using Solver = kernels::TriangularSolver<T>;
  return with_any_pattern(with_any_vectors(declaration))
      .set_up([](const auto& a) {
        return Solver(matrix_of(a), triangle_of(a), diagonal_of(a), a.stream);
      })
      .update([](Solver& m, const auto& a) { m.update(matrix_of(a).values(), a.stream); })
      .apply(apply_preconditioner);
}

template <class T>
Subject declare_block_tridiagonal(BlockTridiagonalDeclaration<T> declaration) {
  return with_any_arrays(declaration)
      .block_sizes(1, kernels::max_block_size)
      .any_block_order()
      .any_stride()
      .ignores_corners()
      .in_place_or_not()
      .run([](const auto& a) {
        const kernels::BlockTridiagonalShape shape{{a.n, a.batch, a.stride}, a.n_var, layout_of(a)};
        const auto blocks = [&](const T* data, const char* name) {
          return device_span(data, shape.matrix_extent(), name);
        };
        kernels::DeviceVector<T> workspace(shape.workspace_size());
        kernels::solve_block_tridiagonal(
            {shape, blocks(a.lower, "lower"), blocks(a.diag, "diag"), blocks(a.upper, "upper")},
            device_span(a.rhs, shape.vector_extent(), "rhs"),
            device_span(a.x, shape.vector_extent(), "x"), workspace, a.stream);
      });
}

const Subject subjects[] = {
    declare_tridiagonal(tridiagonal<double>("tridiagonal_f64"), Pivoting::none),
    declare_tridiagonal(tridiagonal<float>("tridiagonal_f32").short_sweep(), Pivoting::none),
    declare_tridiagonal(tridiagonal<double>("tridiagonal_pivoting_f64"), Pivoting::partial),
    declare_tridiagonal(tridiagonal<float>("tridiagonal_pivoting_f32").short_sweep(),
                        Pivoting::partial),
    declare_preconditioner<Ilu0<double>>(ilu0<double, int>("ilu0_f64_i32")),
    declare_preconditioner<Ilu0<float>>(ilu0<float, long>("ilu0_f32_i64").short_sweep()),
    declare_preconditioner_from_host<Ilu0<float>>(
        ilu0<float, unsigned long>("ilu0_from_host_f32_u64").short_sweep()),
    declare_preconditioner<Dilu<double>>(dilu<double, int>("dilu_f64_i32")),
    declare_preconditioner_from_host<Dilu<float>>(
        dilu<float, long>("dilu_from_host_f32_i64").short_sweep()),
    declare_preconditioner<Jacobi<double>>(jacobi<double, int>("jacobi_f64_i32")),
    declare_preconditioner<Jacobi<float>>(jacobi<float, long>("jacobi_f32_i64").short_sweep()),
    declare_inverses_from_host<double, unsigned long>("jacobi_inverses_from_host_f64_u64"),
    declare_preconditioner<kernels::LuSgs<double>>(
        lu_sgs<double, int>("lu_sgs_f64_i32").short_sweep()),
    declare_preconditioner<kernels::LuSgs<float>>(
        lu_sgs<float, long>("lu_sgs_f32_i64").short_sweep()),
    declare_triangular(triangular_solve<double, int>("triangular_lower_f64_i32").short_sweep()),
    declare_triangular(triangular_solve<float, long>("triangular_unit_upper_f32_i64")
                           .upper()
                           .unit_diagonal()
                           .short_sweep()),
    declare_block_tridiagonal(block_tridiagonal<double>("block_tridiagonal_f64")),
    declare_block_tridiagonal(
        block_tridiagonal<float>("block_tridiagonal_f32").sizes(1, 6).batches(1, 40)),
};

}  // namespace
}  // namespace warpcheck::subjects
