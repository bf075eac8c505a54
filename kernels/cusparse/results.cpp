#include <vector>

#include "cusparse/descriptors.hpp"

namespace warpcheck::kernels::cusparse {
namespace {

/// The arrays of a result, which has no entries at first.
template <class T>
struct Csr {
  Csr(const BlockShape& like, std::int64_t rows, std::int64_t columns, cudaStream_t stream)
      : shape{rows, columns, 0, 1, 1, like.layout, like.index_base},
        row_ptr(std::vector<int>(rows + 1, like.index_base), stream) {}

  void resize(std::int64_t entries) {
    shape.blocks = entries;
    col_ind = DeviceVector<int>(entries);
    values = DeviceVector<T>(entries);
  }

  BlockMatrix<T> matrix(cudaStream_t stream) const {
    return BlockMatrix<T>::from_device(shape, row_ptr.data(), col_ind.data(), values.data(),
                                       stream);
  }

  BlockShape shape;
  DeviceVector<int> row_ptr;
  DeviceVector<int> col_ind;
  DeviceVector<T> values;
};

template <class T>
void require_csr(const BlockMatrixView<T>& a) {
  require(a.shape().n_var == 1 && a.shape().n_eqn == 1, "blocks in a sparse result");
  require(a.pattern().index_bytes() == sizeof(int), "64-bit indices in a sparse result");
}

template <class T>
const int* row_ptr_of(const BlockMatrixView<T>& a) {
  return static_cast<const int*>(a.pattern().row_ptr());
}

template <class T>
const int* col_ind_of(const BlockMatrixView<T>& a) {
  return static_cast<const int*>(a.pattern().col_ind());
}

}  // namespace

template <class T>
BlockMatrix<T> spgemm(const Handle& handle, const BlockMatrixView<T>& left,
                      const BlockMatrixView<T>& right, cudaStream_t stream) {
  require_csr(left);
  require_csr(right);
  Csr<T> c(left.shape(), left.shape().block_rows, right.shape().block_cols, stream);
  const Matrix a = describe_matrix(left);
  const Matrix b = describe_matrix(right);
  const Matrix result = describe_matrix(BlockMatrixView<T>::from_device(
      c.shape, c.row_ptr.data(), c.col_ind.data(), c.values.data()));
  const auto plan = make<Owner<cusparseSpGEMMDescr_t, cusparseSpGEMM_destroyDescr>>(
      "cusparseSpGEMM_createDescr", cusparseSpGEMM_createDescr);
  const T one = 1;
  const T zero = 0;
  const auto call = [&](auto routine, auto... last) {
    constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    check(routine(handle.on(stream), plain, plain, &one, a.get(), b.get(), &zero, result.get(),
                  value_type<T>, CUSPARSE_SPGEMM_DEFAULT, plan.get(), last...),
          "cusparseSpGEMM");
  };
  std::vector<DeviceBuffer> workspaces;
  for (const auto step : {cusparseSpGEMM_workEstimation, cusparseSpGEMM_compute}) {
    std::size_t bytes = 0;
    call(step, &bytes, nullptr);
    call(step, &bytes, workspaces.emplace_back(bytes).data());
  }
  std::int64_t entries = 0;
  check(cusparseSpMatGetSize(result.get(), &c.shape.block_rows, &c.shape.block_cols, &entries),
        "cusparseSpMatGetSize");
  c.resize(entries);
  check(cusparseCsrSetPointers(result.get(), c.row_ptr.data(), c.col_ind.data(), c.values.data()),
        "cusparseCsrSetPointers");
  call(cusparseSpGEMM_copy);
  return c.matrix(stream);
}

template <class T>
BlockMatrix<T> spadd(const Handle& handle, const BlockMatrixView<T>& left,
                     const BlockMatrixView<T>& right, cudaStream_t stream) {
  require_csr(left);
  require_csr(right);
  const BlockShape& shape = left.shape();
  Csr<T> c(shape, shape.block_rows, shape.block_cols, stream);
  const Description of_left = describe(shape);
  const Description of_right = describe(right.shape());
  const T one = 1;
  const auto call = [&](auto routine, auto last) {
    check(routine(handle.on(stream), shape.block_rows, shape.block_cols, &one, of_left.get(),
                  shape.blocks, left.values().data(), row_ptr_of(left), col_ind_of(left), &one,
                  of_right.get(), right.shape().blocks, right.values().data(), row_ptr_of(right),
                  col_ind_of(right), of_left.get(), c.values.data(), c.row_ptr.data(),
                  c.col_ind.data(), last),
          "csrgeam2");
  };
  std::size_t bytes = 0;
  call(routine_for<T>(cusparseScsrgeam2_bufferSizeExt, cusparseDcsrgeam2_bufferSizeExt), &bytes);
  DeviceBuffer workspace(bytes);
  int entries = 0;
  check(cusparseXcsrgeam2Nnz(handle.on(stream), shape.block_rows, shape.block_cols, of_left.get(),
                             shape.blocks, row_ptr_of(left), col_ind_of(left), of_right.get(),
                             right.shape().blocks, row_ptr_of(right), col_ind_of(right),
                             of_left.get(), c.row_ptr.data(), &entries, workspace.data()),
        "cusparseXcsrgeam2Nnz");
  c.resize(entries);
  call(routine_for<T>(cusparseScsrgeam2, cusparseDcsrgeam2), workspace.data());
  return c.matrix(stream);
}

template <class T>
BlockMatrix<T> transpose(const Handle& handle, const BlockMatrixView<T>& a, cudaStream_t stream) {
  require_csr(a);
  const BlockShape& shape = a.shape();
  Csr<T> c(shape, shape.block_cols, shape.block_rows, stream);
  c.resize(shape.blocks);
  const auto call = [&](auto routine, auto last) {
    check(routine(handle.on(stream), shape.block_rows, shape.block_cols, shape.blocks,
                  a.values().data(), row_ptr_of(a), col_ind_of(a), c.values.data(),
                  c.row_ptr.data(), c.col_ind.data(), value_type<T>, CUSPARSE_ACTION_NUMERIC,
                  base_of(shape), CUSPARSE_CSR2CSC_ALG1, last),
          "cusparseCsr2cscEx2");
  };
  std::size_t bytes = 0;
  call(cusparseCsr2cscEx2_bufferSize, &bytes);
  DeviceBuffer workspace(bytes);
  call(cusparseCsr2cscEx2, workspace.data());
  return c.matrix(stream);
}

template BlockMatrix<float> spgemm(const Handle&, const BlockMatrixView<float>&,
                                   const BlockMatrixView<float>&, cudaStream_t);
template BlockMatrix<double> spgemm(const Handle&, const BlockMatrixView<double>&,
                                    const BlockMatrixView<double>&, cudaStream_t);
template BlockMatrix<float> spadd(const Handle&, const BlockMatrixView<float>&,
                                  const BlockMatrixView<float>&, cudaStream_t);
template BlockMatrix<double> spadd(const Handle&, const BlockMatrixView<double>&,
                                   const BlockMatrixView<double>&, cudaStream_t);
template BlockMatrix<float> transpose(const Handle&, const BlockMatrixView<float>&, cudaStream_t);
template BlockMatrix<double> transpose(const Handle&, const BlockMatrixView<double>&, cudaStream_t);

}  // namespace warpcheck::kernels::cusparse
