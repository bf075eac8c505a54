#include "device_data.hpp"
#include "session.hpp"

namespace warpcheck::bench {
namespace {

using kernels::Pivoting;

template <class T>
void measure(Session& session, const char* operation, std::int64_t n, std::int64_t unknowns,
             Pivoting pivoting) {
  const Label label{operation, std::string(precision_name<T>) + "-n" + std::to_string(n)};
  if (!session.wants(label)) return;
  const RandomSystems<T> systems({n, unknowns / n}, pivoting == Pivoting::none);
  kernels::DeviceVector<T> x(systems.rhs.size());
  kernels::DeviceBuffer workspace(kernels::tridiagonal_workspace_bytes<T>(systems.shape, pivoting));
  const auto error = [&] { return systems.residual_error(x.data()); };

  const auto solve = [&] {
    kernels::solve_tridiagonal(systems.batch(), systems.rhs, x, pivoting, workspace);
  };
  const double ours =
      session.time(label, "solve_tridiagonal", {[&] { fill_with_nan(x); }, solve, error});

  double theirs = not_run;
  if (session.with_cusparse()) {
    // cuSPARSE solves in place; copying the right-hand side is not counted against it.
    kernels::cusparse::Tridiagonal<T> solver(session.handle(), systems.batch(), pivoting);
    // gtsv2 misses LAPACK's residual test about a hundredfold on these systems.
    const double allowance = pivoting == Pivoting::none ? 1 : 1e4;
    theirs = session.time(label, "cuSPARSE",
                          {[&] { kernels::copy(systems.rhs.span(), x.span()); },
                           [&] { solver.solve(x, x); }, [&] { return error() / allowance; }, true});
  }
  session.report(label, ours, theirs, 5.0 * x.size_bytes());
}

}  // namespace

void run_tridiagonal(Session& session) {
  constexpr std::int64_t many = 1 << 24;
  for (const int n : {4, 8, 32, 39, 128, 177, 256, 512, 1024, 4096, 65536, 1 << 20}) {
    measure<double>(session, "tridiagonal", n, many, Pivoting::none);
  }
  for (const int n : {4, 39, 256, 1024, 4096, 1 << 20}) {
    measure<float>(session, "tridiagonal-float", n, many, Pivoting::none);
  }
  for (const int n : {4, 39, 256, 1024, 65536, 1 << 24}) {
    measure<double>(session, "tridiagonal-pivoting", n, many, Pivoting::partial);
  }
  for (const int n : {10, 100, 1000, 10'000}) {
    measure<double>(session, "tridiagonal-small", n, 10'000, Pivoting::none);
  }
}

/// cuSPARSE has no such routine.
void run_block_tridiagonal(Session& session) {
  constexpr int n = 64;
  for (const int n_var : {2, 3, 4, 5, 8}) {
    const std::string side = std::to_string(n_var);
    const Label label{"block-tridiagonal",
                      std::string("f64-").append(side).append("x").append(side)};
    if (!session.wants(label)) continue;
    const kernels::BlockTridiagonalShape shape{{n, 65'536}, n_var};
    const auto lower = random_vector<double>(shape.matrix_extent(), 1);
    auto diag = random_vector<double>(shape.matrix_extent(), 2);
    const auto upper = random_vector<double>(shape.matrix_extent(), 3);
    const auto rhs = random_vector<double>(shape.vector_extent(), 4);
    add_to_diagonals(diag, n_var, 3 * n_var + 1);
    const kernels::BlockTridiagonalBatch<double> a{shape, lower, diag, upper};
    kernels::DeviceVector<double> x(rhs.size());
    kernels::DeviceVector<double> workspace(shape.workspace_size());
    const double ours = session.time(
        label, "ours",
        {[&] { fill_with_nan(x); }, [&] { solve_block_tridiagonal(a, rhs, x, workspace); },
         [&] { return residual_error(a, rhs.data(), x.data()); }});
    session.report(label, ours, not_run, 3.0 * diag.size_bytes() + 2.0 * x.size_bytes());
  }
}

}  // namespace warpcheck::bench
