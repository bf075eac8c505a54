// The tridiagonal solvers. Each has a twin that takes the same arguments, and gives the size of its
// workspace.
#include "descriptors.hpp"

namespace warpcheck::models {
namespace {

struct Call {
  std::size_t workspace_bytes() const { return with_stamp(3 * sizeof(double) * x.rows * x.cols); }

  void finish(std::size_t* size) const { at(size) = workspace_bytes(); }

  void finish(void* buffer) const {
    require(is_valid);
    if (!handle.take_workspace("pBuffer", buffer, workspace_bytes())) return;
    const Tridiagonal checked{use("dl", a.lower), use("d", a.diag), use("du", a.upper)};
    handle.launch(solve_tridiagonal, x.cols, checked, pivots, use(x_name, x),
                  static_cast<double*>(buffer));
  }

  const Context& handle;
  /// Only the solver itself looks at that.
  bool is_valid;
  Tridiagonal a;
  bool pivots;
  const char* x_name;
  Dense x;
};

/// The three diagonals, laid out like `layout`.
Tridiagonal diagonals(Values lower, Values diag, Values upper, Dense layout) {
  const auto of = [&](Values values) {
    layout.values = values;
    return layout;
  };
  return {of(lower), of(diag), of(upper)};
}

template <bool pivots>
constexpr auto gtsv2 = [](cusparseHandle_t handle, int n, int columns, Values lower, Values diag,
                          Values upper, Values b, int ld, auto* last) {
  const Context& h = context(handle);
  Call{h,
       n >= 3 && columns >= 0 && ld >= n,
       diagonals(lower, diag, upper, {{}, n, columns}),
       pivots,
       "B",
       {b, n, columns, 1, ld}}
      .finish(last);
};

constexpr auto strided = [](cusparseHandle_t handle, int n, Values lower, Values diag, Values upper,
                            Values x, int batch, int stride, auto* last) {
  const Context& h = context(handle);
  const Dense systems{x, n, batch, 1, stride};
  Call{h,
       n >= 3 && batch > 0 && stride >= n,
       diagonals(lower, diag, upper, systems),
       false,
       "x",
       systems}
      .finish(last);
};

}  // namespace

Models tridiagonal_models() {
  return {
      WARPCHECK_MODELS(cusparse, gtsv2, gtsv2<true>),
      WARPCHECK_MODELS(cusparse, gtsv2_bufferSizeExt, gtsv2<true>),
      WARPCHECK_MODELS(cusparse, gtsv2_nopivot, gtsv2<false>),
      WARPCHECK_MODELS(cusparse, gtsv2_nopivot_bufferSizeExt, gtsv2<false>),
      WARPCHECK_MODELS(cusparse, gtsv2StridedBatch, strided),
      WARPCHECK_MODELS(cusparse, gtsv2StridedBatch_bufferSizeExt, strided),
  };
}

}  // namespace warpcheck::models
