#include "cusparse/descriptors.hpp"

namespace warpcheck::kernels::cusparse {

template <class T>
struct TriangularSolver<T>::State {
  Handle handle;
  std::size_t rows;
  Matrix matrix;
  Owner<cusparseSpSVDescr_t, cusparseSpSV_destroyDescr> analysis;
  DeviceBuffer workspace;
};

template <class T>
TriangularSolver<T>::TriangularSolver(const Handle& handle, const BlockMatrixView<T>& a,
                                      Triangle triangle, Diagonal diagonal)
    : state_(new State{handle, a.shape().rows()}) {
  require(a.shape().n_var == 1 && a.shape().n_eqn == 1, "blocks in cusparseSpSV");
  state_->matrix = describe_matrix(a);
  const auto set = [&](cusparseSpMatAttribute_t attribute, auto value) {
    check(cusparseSpMatSetAttribute(state_->matrix.get(), attribute, &value, sizeof value),
          "cusparseSpMatSetAttribute");
  };
  set(CUSPARSE_SPMAT_FILL_MODE,
      triangle == Triangle::lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER);
  set(CUSPARSE_SPMAT_DIAG_TYPE,
      diagonal == Diagonal::unit ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT);
}

template <class T>
void TriangularSolver<T>::apply(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream) {
  State& s = *state_;
  require_size("rhs", rhs.size(), s.rows);
  require_size("x", x.size(), s.rows);
  const Vector from = describe_vector<T>(rhs);
  const Vector to = describe_vector<T>(x);
  const T one = 1;
  const auto call = [&](std::string_view name, auto routine, auto... last) {
    check(routine(s.handle.on(stream), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, s.matrix.get(),
                  from.get(), to.get(), value_type<T>, CUSPARSE_SPSV_ALG_DEFAULT, s.analysis.get(),
                  last...),
          name);
  };
  if (!s.analysis) {
    s.analysis = make<decltype(s.analysis)>("cusparseSpSV_createDescr", cusparseSpSV_createDescr);
    std::size_t bytes = 0;
    call("cusparseSpSV_bufferSize", cusparseSpSV_bufferSize, &bytes);
    s.workspace = DeviceBuffer(bytes);
    call("cusparseSpSV_analysis", cusparseSpSV_analysis, s.workspace.data());
  }
  call("cusparseSpSV_solve", cusparseSpSV_solve);
}

template class TriangularSolver<float>;
template class TriangularSolver<double>;

}  // namespace warpcheck::kernels::cusparse
