#include "cusparse/descriptors.hpp"
#include "spmv/arguments.hpp"

namespace warpcheck::kernels::cusparse {
namespace {

using Dense = Owner<cusparseDnMatDescr_t, cusparseDestroyDnMat>;

template <class T>
Dense describe_columns(const Columns<T>& dense, std::size_t length) {
  using Value = std::remove_const_t<T>;
  return make<Dense>("cusparseCreateDnMat", cusparseCreateDnMat, length, dense.count,
                     dense.leading_dimension, const_cast<Value*>(dense.elements.data()),
                     value_type<Value>, CUSPARSE_ORDER_COL);
}

}  // namespace

template <class T>
struct Spmm<T>::State {
  Handle handle;
  BlockMatrixView<T> a;
  /// One of these two, by the routine.
  Matrix matrix;
  Description description;
  DeviceBuffer workspace;
};

template <class T>
Spmm<T>::Spmm(const Handle& handle, const BlockMatrixView<T>& a) : state_(new State{handle, a}) {
  require_square_blocks(a.shape());
  if (a.shape().n_var == 1) {
    state_->matrix = describe_matrix(a);
  } else {
    require_int_indices(a.pattern(), "bsrmm");
    state_->description = describe(a.shape());
  }
}

template <class T>
void Spmm<T>::multiply(T alpha, const Columns<const T>& x, T beta, const Columns<T>& y,
                       cudaStream_t stream) {
  constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  State& s = *state_;
  const BlockShape& shape = s.a.shape();
  check_columns(s.a, x, y);
  cusparseHandle_t handle = s.handle.on(stream);
  if (s.description) {
    check(routine_for<T>(cusparseSbsrmm, cusparseDbsrmm)(
              handle, direction_of(shape), plain, plain, shape.block_rows, x.count,
              shape.block_cols, shape.blocks, &alpha, s.description.get(), s.a.values().data(),
              static_cast<const int*>(s.a.pattern().row_ptr()),
              static_cast<const int*>(s.a.pattern().col_ind()), shape.n_var, x.elements.data(),
              x.leading_dimension, &beta, y.elements.data(), y.leading_dimension),
          "bsrmm");
    return;
  }

  const Dense from = describe_columns(x, shape.cols());
  const Dense to = describe_columns(y, shape.rows());
  const auto call = [&](auto routine, auto last, std::string_view name) {
    check(routine(handle, plain, plain, &alpha, s.matrix.get(), from.get(), &beta, to.get(),
                  value_type<T>, CUSPARSE_SPMM_ALG_DEFAULT, last),
          name);
  };
  std::size_t bytes = 0;
  call(cusparseSpMM_bufferSize, &bytes, "cusparseSpMM_bufferSize");
  if (s.workspace.size() < bytes) s.workspace = DeviceBuffer(bytes);
  call(cusparseSpMM, s.workspace.data(), "cusparseSpMM");
}

template class Spmm<float>;
template class Spmm<double>;

}  // namespace warpcheck::kernels::cusparse
