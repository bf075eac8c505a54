#include <cmath>
#include <string_view>

#include <warpcheck/kernels/spmv.hpp>

#include "device_data.hpp"
#include "patterns.hpp"
#include "session.hpp"

namespace warpcheck::bench {
namespace {

using kernels::BlockLayout;
using kernels::cusparse::SpmvRoutine;

template <class T>
void measure(Session& session, const char* operation, Pattern& pattern, int n_var, int n_eqn,
             BlockLayout layout = BlockLayout::row_major) {
  const Label label{operation, pattern.case_name(precision_name<T>, n_var, n_eqn)};
  if (!session.wants(label)) return;
  const kernels::BlockPattern blocks = pattern.with_blocks(n_var, n_eqn, layout);
  const auto values = random_vector<T>(blocks.shape().values(), 1);
  const auto x = random_vector<T>(blocks.shape().cols(), 2);
  kernels::DeviceVector<T> y(blocks.shape().rows());
  const kernels::BlockMatrixView<T> a(blocks, values);

  const auto time = [&](const char* who, const std::function<void()>& call) {
    return session.time(
        label, who,
        {[&] { fill_with_nan(y); }, call, [&] { return product_error(a, x.data(), y.data()); }});
  };
  const auto time_cusparse = [&](const char* who, SpmvRoutine routine) {
    try {
      kernels::cusparse::Spmv<T> product(session.handle(), a, routine);
      return time(who, [&] { product.multiply(1, x, 0, y); });
    } catch (const kernels::Unsupported&) {
      return not_run;
    }
  };
  const bool long_rows = std::string_view(operation) == "spmv-long-rows";
  kernels::DeviceVector<T> workspace(kernels::spmv_workspace_size(a.shape()));
  const double ours = time("spmv", [&] {
    long_rows ? kernels::spmv(T{1}, a, x, T{0}, y, workspace, nullptr)
              : kernels::spmv(T{1}, a, x, T{0}, y);
  });
  const double theirs = !session.with_cusparse()
                            ? not_run
                            : std::fmin(time_cusparse("cusparseSpMV", SpmvRoutine::generic),
                                        time_cusparse("bsrmv", SpmvRoutine::bsrmv));
  session.report(label, ours, theirs,
                 pattern.index_bytes() + values.size_bytes() + x.size_bytes() + y.size_bytes());
}

}  // namespace

void run_spmv(Session& session) {
  Pattern grid("", [] { return stencil(128, 7); });
  for (int n = 2; n <= 8; ++n) measure<double>(session, "spmv", grid, n, n);
  for (int n = 2; n <= 8; ++n) measure<float>(session, "spmv", grid, n, n);

  measure<double>(session, "spmv-shapes", grid, 1, 1);
  measure<float>(session, "spmv-shapes", grid, 1, 1);
  measure<double>(session, "spmv-shapes", grid, 2, 3);
  measure<double>(session, "spmv-shapes", grid, 5, 1);
  Pattern coarse("", [] { return stencil(64, 7); });
  measure<double>(session, "spmv-shapes", coarse, 12, 12);
  measure<float>(session, "spmv-shapes", coarse, 12, 12);
  measure<double>(session, "spmv-shapes", coarse, 13, 13);
  measure<float>(session, "spmv-shapes", coarse, 32, 32);

  for (const int n : {3, 4, 8}) {
    measure<double>(session, "spmv-column-major", grid, n, n, BlockLayout::column_major);
  }

  Pattern mesh("", [] { return irregular_mesh(500'000); });
  for (const int n : {1, 2, 3, 4, 5, 8}) measure<double>(session, "spmv-irregular", mesh, n, n);
  measure<float>(session, "spmv-irregular", mesh, 4, 4);

  Pattern long_rows("", [] { return stencil_with_long_rows(64); });
  for (const int n : {1, 3, 4}) measure<double>(session, "spmv-long-rows", long_rows, n, n);

  Pattern small("", [] { return stencil(22, 7); });
  for (const int n : {1, 2, 4, 5}) measure<double>(session, "spmv-small", small, n, n);
}

}  // namespace warpcheck::bench
