#include <algorithm>

#include "cusparse/calls.hpp"
#include "preconditioner/method.hpp"

namespace warpcheck::kernels::cusparse {
namespace {

using FactorInfo = Owner<bsrilu02Info_t, cusparseDestroyBsrilu02Info>;
using SolveInfo = Owner<bsrsv2Info_t, cusparseDestroyBsrsv2Info>;

struct Triangle {
  Triangle(const BlockShape& shape, cusparseFillMode_t fill, cusparseDiagType_t diagonal)
      : description(describe(shape)),
        info(make<SolveInfo>("cusparseCreateBsrsv2Info", cusparseCreateBsrsv2Info)) {
    check(cusparseSetMatFillMode(description.get(), fill), "cusparseSetMatFillMode");
    check(cusparseSetMatDiagType(description.get(), diagonal), "cusparseSetMatDiagType");
  }

  Description description;
  SolveInfo info;
};

constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

}  // namespace

template <class T>
struct Ilu0<T>::State {
  State(const Handle& shared_handle, const BlockMatrixView<T>& a, Levels levels,
        cudaStream_t stream)
      : handle(shared_handle),
        shape(a.shape()),
        row_ptr(static_cast<const int*>(a.pattern().row_ptr())),
        col_ind(static_cast<const int*>(a.pattern().col_ind())),
        policy(levels == Levels::used ? CUSPARSE_SOLVE_POLICY_USE_LEVEL
                                      : CUSPARSE_SOLVE_POLICY_NO_LEVEL),
        factors(a.values(), stream),
        intermediate(shape.rows()),
        description(describe(shape)),
        info(make<FactorInfo>("cusparseCreateBsrilu02Info", cusparseCreateBsrilu02Info)),
        lower(shape, CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT),
        upper(shape, CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT) {}

  template <class Routine, class... Last>
  void on_matrix(Routine routine, cudaStream_t stream, Last... last) {
    check(routine(handle.on(stream), direction_of(shape), shape.block_rows, shape.blocks,
                  description.get(), factors.data(), row_ptr, col_ind, shape.n_var, info.get(),
                  last...),
          "bsrilu02");
  }

  template <class Routine, class... Last>
  void on_triangle(Routine routine, const Triangle& triangle, cudaStream_t stream, Last... last) {
    check(routine(handle.on(stream), direction_of(shape), plain, shape.block_rows, shape.blocks,
                  triangle.description.get(), factors.data(), row_ptr, col_ind, shape.n_var,
                  triangle.info.get(), last...),
          "bsrsv2");
  }

  void solve(const Triangle& triangle, T scale, const T* rhs, T* x, cudaStream_t stream) {
    check(routine_for<T>(cusparseSbsrsv2_solve, cusparseDbsrsv2_solve)(
              handle.on(stream), direction_of(shape), plain, shape.block_rows, shape.blocks, &scale,
              triangle.description.get(), factors.data(), row_ptr, col_ind, shape.n_var,
              triangle.info.get(), rhs, x, policy, workspace.data()),
          "bsrsv2_solve");
  }

  void throw_on_zero_pivot(Breakdown::Cause cause, cudaStream_t stream) {
    int row = 0;
    const cusparseStatus_t status =
        cusparseXbsrilu02_zeroPivot(handle.on(stream), info.get(), &row);
    if (status == CUSPARSE_STATUS_ZERO_PIVOT) {
      factored = false;
      throw Breakdown(cause, row - shape.index_base);
    }
    check(status, "cusparseXbsrilu02_zeroPivot");
  }

  Handle handle;
  BlockShape shape;
  const int* row_ptr;
  const int* col_ind;
  cusparseSolvePolicy_t policy;
  DeviceVector<T> factors;
  DeviceVector<T> intermediate;
  DeviceBuffer workspace;
  Description description;
  FactorInfo info;
  Triangle lower;
  Triangle upper;
  T relaxation = 1;
  bool factored = false;
};

template <class T>
Ilu0<T>::Ilu0(const Handle& handle, const BlockMatrixView<T>& a, Levels levels,
              cudaStream_t stream) {
  require(a.shape().block_rows == a.shape().block_cols, "a matrix that is not square in bsrilu02");
  if (a.shape().block_rows > 0 && a.shape().blocks == 0) {
    throw Breakdown(Breakdown::Cause::missing_diagonal, 0);
  }
  require_square_blocks(a.shape());
  require_int_indices(a.pattern(), "bsrilu02");
  state_ = std::make_shared<State>(handle, a, levels, stream);
  State& s = *state_;

  int bytes[3] = {};
  const auto solve_bytes = routine_for<T>(cusparseSbsrsv2_bufferSize, cusparseDbsrsv2_bufferSize);
  s.on_matrix(routine_for<T>(cusparseSbsrilu02_bufferSize, cusparseDbsrilu02_bufferSize), stream,
              &bytes[0]);
  s.on_triangle(solve_bytes, s.lower, stream, &bytes[1]);
  s.on_triangle(solve_bytes, s.upper, stream, &bytes[2]);
  s.workspace = DeviceBuffer(std::max({bytes[0], bytes[1], bytes[2]}));

  s.on_matrix(routine_for<T>(cusparseSbsrilu02_analysis, cusparseDbsrilu02_analysis), stream,
              s.policy, s.workspace.data());
  s.throw_on_zero_pivot(Breakdown::Cause::missing_diagonal, stream);
  const auto analysis = routine_for<T>(cusparseSbsrsv2_analysis, cusparseDbsrsv2_analysis);
  s.on_triangle(analysis, s.lower, stream, s.policy, s.workspace.data());
  s.on_triangle(analysis, s.upper, stream, s.policy, s.workspace.data());
}

template <class T>
void Ilu0<T>::update(DeviceSpan<const T> values, cudaStream_t stream) {
  require_size("values", values.size(), state_->shape.values());
  copy(values, factors(), stream);
  factor_in_place(stream);
  check_pivots(stream);
}

template <class T>
DeviceSpan<T> Ilu0<T>::factors() {
  return state_->factors.span();
}

template <class T>
void Ilu0<T>::factor_in_place(cudaStream_t stream) {
  state_->on_matrix(routine_for<T>(cusparseSbsrilu02, cusparseDbsrilu02), stream, state_->policy,
                    state_->workspace.data());
  state_->factored = true;
}

template <class T>
void Ilu0<T>::check_pivots(cudaStream_t stream) {
  state_->throw_on_zero_pivot(Breakdown::Cause::zero_pivot, stream);
}

template <class T>
void Ilu0<T>::apply(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream) {
  State& s = *state_;
  require_factors(s.factored);
  require_size("rhs", rhs.size(), s.shape.rows());
  require_size("x", x.size(), s.shape.rows());
  s.solve(s.lower, s.relaxation, rhs.data(), s.intermediate.data(), stream);
  s.solve(s.upper, 1, s.intermediate.data(), x.data(), stream);
}

template <class T>
void Ilu0<T>::set_relaxation(T relaxation) {
  state_->relaxation = relaxation;
}

template class Ilu0<float>;
template class Ilu0<double>;

}  // namespace warpcheck::kernels::cusparse
