// The transposed SpMV, and SpMM. Where cuSPARSE has two ways, as blocks and as scalars, the faster
// is the peer.

#include <cmath>
#include <string>

#include <warpcheck/kernels/sparse_results.hpp>
#include <warpcheck/kernels/spmv.hpp>

#include "device_data.hpp"
#include "patterns.hpp"
#include "session.hpp"

namespace warpcheck::bench {
namespace {

void measure_transposed(Session& session, Pattern& pattern, int n) {
  const Label label{"transposed-spmv", pattern.case_name(precision_name<double>, n, n)};
  if (!session.wants(label)) return;
  const kernels::BlockPattern blocks = pattern.with_blocks(n, n);
  const auto values = random_vector<double>(blocks.shape().values(), 1);
  const auto x = random_vector<double>(blocks.shape().rows(), 2);
  kernels::DeviceVector<double> y(x.size());
  const kernels::BlockMatrixView<double> a(blocks, values);
  const kernels::BlockMatrix<double> transposed = kernels::transpose(a);
  const auto time = [&](const char* who, const std::function<void()>& call) {
    return session.time(label, who,
                        {[&] { fill_with_nan(y); }, call,
                         [&] { return product_error(transposed.view(), x.data(), y.data()); }});
  };

  const kernels::TransposedSpmv product(blocks);
  const double ours = time("ours", [&] { product.multiply(1.0, values, x, 0.0, y); });
  double theirs = not_run;
  if (session.with_cusparse()) {
    const auto scalars = scalar_matrix(a);
    kernels::cusparse::Spmv<double> peer(session.handle(), scalars,
                                         kernels::cusparse::SpmvRoutine::transposed);
    theirs = time("cusparseSpMV", [&] { peer.multiply(1, x, 0, y); });
  }
  session.report(label, ours, theirs,
                 pattern.index_bytes() + values.size_bytes() + 2.0 * x.size_bytes());
}

void measure_spmm(Session& session, Pattern& pattern, int n, int columns) {
  const Label label{"spmm-" + std::to_string(columns),
                    pattern.case_name(precision_name<double>, n, n)};
  if (!session.wants(label)) return;
  const kernels::BlockPattern blocks = pattern.with_blocks(n, n);
  const auto rows = static_cast<std::int64_t>(blocks.shape().rows());
  const auto values = random_vector<double>(blocks.shape().values(), 1);
  const auto x = random_vector<double>(rows * columns, 2);
  kernels::DeviceVector<double> y(x.size());
  const kernels::BlockMatrixView<double> a(blocks, values);
  const kernels::Columns<const double> from{x, columns, rows};
  const kernels::Columns<double> to{y, columns, rows};
  const auto error = [&] {
    double worst = 0;
    for (int j = 0; j < columns; ++j)
      worst = std::fmax(worst, product_error(a, x.data() + j * rows, y.data() + j * rows));
    return worst;
  };
  const auto time = [&](const char* who, const std::function<void()>& call) {
    return session.time(label, who, {[&] { fill_with_nan(y); }, call, error});
  };
  const auto time_cusparse = [&](const kernels::BlockMatrixView<double>& matrix) {
    kernels::cusparse::Spmm<double> peer(session.handle(), matrix);
    return time("cuSPARSE", [&] { peer.multiply(1, from, 0, to); });
  };

  const double ours = time("ours", [&] { kernels::spmm(1.0, a, from, 0.0, to); });
  const double theirs = session.with_cusparse()
                            ? std::fmin(time_cusparse(a), time_cusparse(scalar_matrix(a)))
                            : not_run;
  session.report(label, ours, theirs,
                 pattern.index_bytes() + values.size_bytes() + 2.0 * x.size_bytes());
}

}  // namespace

void run_transposed_spmv(Session& session) {
  Pattern grid("", [] { return stencil(128, 7); });
  for (const int n : {1, 2, 3, 4, 5, 8}) measure_transposed(session, grid, n);
  Pattern mesh("irregular", [] { return irregular_mesh(500'000); });
  for (const int n : {1, 4}) measure_transposed(session, mesh, n);
}

void run_spmm(Session& session) {
  Pattern grid("", [] { return stencil(128, 7); });
  for (const int columns : {4, 8}) {
    for (int n = 1; n <= 8; ++n) measure_spmm(session, grid, n, columns);
  }
}

}  // namespace warpcheck::bench
