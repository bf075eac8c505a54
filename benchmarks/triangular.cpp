// The diagonal blocks are triangular here, so that cuSPARSE's solves, which know only the scalar
// triangle, give the same result. The faster of cusparseSpSV and bsrsv2 is the peer.

#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include <cmath>
#include <stdexcept>

#include "device_data.hpp"
#include "patterns.hpp"
#include "session.hpp"

namespace warpcheck::bench {
namespace {

using Timer = std::function<double(const char* who, const std::function<void()>& call)>;

#ifdef WARPCHECK_NO_CUSPARSE_ILU0
double time_bsrsv2(const Session&, const kernels::BlockMatrixView<double>&, const double*, double*,
                   const Timer&) {
  return not_run;
}
#else
void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorName(status));
}

double time_bsrsv2(const Session& session, const kernels::BlockMatrixView<double>& a,
                   const double* rhs, double* x, const Timer& time) {
  cusparseMatDescr_t description = nullptr;
  bsrsv2Info_t info = nullptr;
  check(cusparseCreateMatDescr(&description));
  check(cusparseCreateBsrsv2Info(&info));
  const auto matrix = [&](auto routine, auto... rest) {
    check(routine(description, const_cast<double*>(a.values().data()),
                  static_cast<const int*>(a.pattern().row_ptr()),
                  static_cast<const int*>(a.pattern().col_ind()), a.shape().n_var, info, rest...));
  };
  const auto after = [&](auto routine, auto... scale) {
    return [&, routine, scale...](auto... rest) {
      return routine(session.handle().on(nullptr), CUSPARSE_DIRECTION_ROW,
                     CUSPARSE_OPERATION_NON_TRANSPOSE, a.shape().block_rows, a.shape().blocks,
                     scale..., rest...);
    };
  };
  int bytes = 0;
  matrix(after(cusparseDbsrsv2_bufferSize), &bytes);
  kernels::DeviceBuffer workspace(bytes);
  const double one = 1;
  double best = not_run;
  for (const auto policy : {CUSPARSE_SOLVE_POLICY_USE_LEVEL, CUSPARSE_SOLVE_POLICY_NO_LEVEL}) {
    matrix(after(cusparseDbsrsv2_analysis), policy, workspace.data());
    best = std::fmin(best, time("bsrsv2", [&] {
                       matrix(after(cusparseDbsrsv2_solve, &one), rhs, x, policy, workspace.data());
                     }));
  }
  check(cusparseDestroyBsrsv2Info(info));
  check(cusparseDestroyMatDescr(description));
  return best;
}
#endif

void measure(Session& session, Pattern& pattern, int n) {
  const Label label{"triangular-apply", pattern.case_name(precision_name<double>, n, n)};
  if (!session.wants(label)) return;
  const kernels::BlockPattern blocks = pattern.with_blocks(n, n);
  const auto values = lower_values({blocks, dominant_values(blocks, 1).span()});
  const kernels::BlockMatrixView<double> a(blocks, values);
  const auto rhs = random_vector<double>(blocks.shape().rows(), 2);
  kernels::DeviceVector<double> x(rhs.size());
  const Timer time = [&](const char* who, const std::function<void()>& call) {
    return session.time(
        label, who,
        {[&] { fill_with_nan(x); }, call, [&] { return product_error(a, x.data(), rhs.data()); }});
  };

  kernels::TriangularSolver<double> solver(a, kernels::Triangle::lower);
  const double ours = time("ours", [&] { solver.apply(rhs, x); });
  double theirs = not_run;
  if (session.with_cusparse()) {
    const auto scalars = scalar_matrix(a);
    kernels::cusparse::TriangularSolver<double> peer(session.handle(), scalars,
                                                     kernels::Triangle::lower);
    theirs = std::fmin(time("cusparseSpSV", [&] { peer.apply(rhs, x); }),
                       time_bsrsv2(session, a, rhs.data(), x.data(), time));
  }
  const double share = 0.5 + 0.5 * blocks.shape().block_rows / blocks.shape().blocks;
  session.report(label, ours, theirs,
                 share * (pattern.index_bytes() + values.size_bytes()) + 2.0 * x.size_bytes());
}

}  // namespace

void run_triangular(Session& session) {
  Pattern grid("", [] { return stencil(100, 7); });
  for (const int n : {1, 3, 5}) measure(session, grid, n);
}

}  // namespace warpcheck::bench
