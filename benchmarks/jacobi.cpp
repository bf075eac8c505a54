// cuSPARSE has no block Jacobi. Its nearest routes work on the block diagonal as a matrix of its
// own: bsrilu02 factors the blocks, and SpMV multiplies by their inverses.

#include <cmath>

#include <warpcheck/kernels/jacobi.hpp>

#include "device_data.hpp"
#include "patterns.hpp"
#include "session.hpp"
#include "solutions.hpp"

namespace warpcheck::bench {
namespace {

using kernels::cusparse::SpmvRoutine;

void measure_jacobi(Session& session, Pattern& pattern, int n) {
  const Label factor{"jacobi-factor", pattern.case_name(precision_name<double>, n, n)};
  const Label apply{"jacobi-apply", factor.name};
  if (!session.wants(factor) && !session.wants(apply)) return;
  const kernels::BlockPattern blocks = pattern.with_blocks(n, n);
  const auto values = dominant_values(blocks, 1);
  const auto rhs = random_vector<double>(blocks.shape().rows(), 2);
  kernels::DeviceVector<double> x(rhs.size());

  Pattern diagonal_pattern("",
                           [&] { return diagonal(static_cast<int>(blocks.shape().block_rows)); });
  const auto diagonal_values = diagonal_blocks({blocks, values});
  const kernels::BlockMatrixView<double> d(diagonal_pattern.with_blocks(n, n), diagonal_values);
  const auto expected = ilu0_solution(d, rhs);

  const auto error = [&] { return solution_error(expected, x.data()); };
  const auto error_of = [&](auto& preconditioner) {
    return [&] {
      fill_with_nan(x);
      preconditioner.apply(rhs, x);
      return error();
    };
  };
  kernels::Jacobi<double> ours(blocks);
  if (session.wants(factor)) {
    const auto decoy = dominant_values(blocks, 3);
    const double ours_ms = session.time(
        factor, "Jacobi",
        {[&] { ours.update_async(decoy); }, [&] { ours.update_async(values); }, error_of(ours)});
#ifdef WARPCHECK_NO_CUSPARSE_ILU0
    const double theirs_ms = not_run;
#else
    kernels::cusparse::Ilu0<double> theirs(session.handle(), d, kernels::cusparse::Levels::unused);
    const Contender bsrilu02{[&] { kernels::copy(d.values(), theirs.factors()); },
                             [&] { theirs.factor_in_place(); }, error_of(theirs), true};
    const double theirs_ms =
        session.with_cusparse() ? session.time(factor, "bsrilu02", bsrilu02) : not_run;
#endif
    session.report(factor, ours_ms, theirs_ms, 2.0 * diagonal_values.size_bytes());
  }
  if (!session.wants(apply)) return;

  ours.update(values);
  const auto time = [&](const char* who, const std::function<void()>& call) {
    return session.time(apply, who, {[&] { fill_with_nan(x); }, call, error});
  };
  const auto time_cusparse = [&](const char* who, SpmvRoutine routine) {
    if (!session.with_cusparse() || (n == 1 && routine == SpmvRoutine::bsrmv)) return not_run;
    kernels::cusparse::Spmv<double> product(session.handle(), {d.pattern(), ours.inverses()},
                                            routine);
    return time(who, [&] { product.multiply(1, rhs, 0, x); });
  };
  const double ours_ms = time("Jacobi", [&] { ours.apply(rhs, x); });
  const double generic_ms = time_cusparse("cusparseSpMV", SpmvRoutine::generic);
  session.report(apply, ours_ms, std::fmin(generic_ms, time_cusparse("bsrmv", SpmvRoutine::bsrmv)),
                 diagonal_values.size_bytes() + 2.0 * x.size_bytes());
}

}  // namespace

void run_jacobi(Session& session) {
  Pattern grid("", [] { return stencil(128, 7); });
  for (const int n : {1, 2, 3, 4, 5, 8}) measure_jacobi(session, grid, n);
  Pattern coarse("", [] { return stencil(64, 7); });
  measure_jacobi(session, coarse, 12);
}

}  // namespace warpcheck::bench
