#include "solutions.hpp"

#include <warpcheck/kernels/cusparse.hpp>
#include <warpcheck/kernels/spmv.hpp>
#include <warpcheck/reference/preconditioner.hpp>

#include "device_data.hpp"

namespace warpcheck::bench {
namespace {

template <class T, class Stored = T>
std::vector<T> to_host(const void* data, std::size_t size) {
  const auto span = kernels::device_span(static_cast<const Stored*>(data), size);
  const std::vector<Stored> stored = kernels::DeviceVector<Stored>(span).to_host();
  return {stored.begin(), stored.end()};
}

template <auto solve>
kernels::DeviceVector<double> on_the_host(const kernels::BlockMatrixView<double>& a,
                                          const kernels::DeviceVector<double>& rhs) {
  const kernels::BlockShape& shape = a.shape();
  const reference::PreconditionerProblem problem{
      {shape.block_cols, shape.n_var, shape.n_eqn,
       to_host<std::int64_t, int>(a.pattern().row_ptr(), shape.block_rows + 1),
       to_host<std::int64_t, int>(a.pattern().col_ind(), shape.blocks),
       to_host<double>(a.values().data(), shape.values())},
      rhs.to_host()};
  const auto x =
      std::get<reference::Solution>(solve(problem, reference::Precision::of<double>())).value;
  return kernels::DeviceVector<double>(std::vector<double>(x.begin(), x.end()));
}

}  // namespace

kernels::DeviceVector<double> ilu0_solution(const kernels::BlockMatrixView<double>& a,
                                            const kernels::DeviceVector<double>& rhs) {
#ifdef WARPCHECK_NO_CUSPARSE_ILU0
  return on_the_host<reference::solve_ilu0>(a, rhs);
#else
  namespace cusparse = kernels::cusparse;
  kernels::DeviceVector<double> x(rhs.size());
  cusparse::Ilu0<double> theirs(cusparse::Handle(), a, cusparse::Levels::unused);
  theirs.update(a.values());
  theirs.apply(rhs, x);
  return x;
#endif
}

kernels::DeviceVector<double> dilu_solution(const kernels::BlockMatrixView<double>& a,
                                            const kernels::DeviceVector<double>& rhs) {
  return on_the_host<reference::solve_dilu>(a, rhs);
}

kernels::DeviceVector<double> lu_sgs_solution(const kernels::BlockMatrixView<double>& a,
                                              const kernels::DeviceVector<double>& rhs) {
  kernels::DeviceVector<double> w(rhs.size());
  kernels::DeviceVector<double> x(rhs.size());
  const auto diagonal = diagonal_values(a);
  kernels::TriangularSolver<double>(a, kernels::Triangle::lower).apply(rhs, w);
  kernels::spmv(1.0, {a.pattern(), diagonal}, w, 0.0, x);
  kernels::TriangularSolver<double>(a, kernels::Triangle::upper).apply(x, x);
  return x;
}

}  // namespace warpcheck::bench
