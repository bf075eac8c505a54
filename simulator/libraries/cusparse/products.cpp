// A sparse matrix times dense vectors: bsrmv, SpMV and SpMM.
#include "descriptors.hpp"

namespace warpcheck::models {
namespace {

/// C = alpha A B + beta C, as a call gives it.
struct Product {
  void compute() const {
    if (b.values.data == c.values.data && b.values.data != nullptr)
      misuse(std::string(b_name) + " and " + c_name + " are the same array");
    const bool by_rows = !a.is_coo && !a.is_transposed;
    const Scalar read_alpha = handle.scalar("alpha", alpha);
    const Scalar read_beta = handle.scalar("beta", beta);
    handle.launch(by_rows ? multiply_by_rows : multiply_by_entries,
                  by_rows ? c.rows * c.cols : c.cols, read_alpha, use(a), use(b_name, b), read_beta,
                  use(c_name, c));
  }

  std::size_t workspace_bytes() const { return with_stamp(a.blocks / 8); }

  const Context& handle;
  Values alpha;
  Sparse a;
  const char* b_name;
  Dense b;
  Values beta;
  const char* c_name;
  Dense c;
};

void bsrmv(cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t operation,
           int block_rows, int block_cols, int blocks, Values alpha, cusparseMatDescr_t descriptor,
           Values values, const int* row_ptr, const int* col_ind, int block_size, Values x,
           Values beta, Values y) {
  const Context& h = context(handle);
  const Sparse a = legacy_matrix(object<Properties>(descriptor, "descrA"), direction, block_rows,
                                 block_cols, blocks, block_size, values, row_ptr, col_ind);
  require(!transposes(operation) && block_size > 1);
  Product{h, alpha, a, "x", {x, a.cols()}, beta, "y", {y, a.rows()}}.compute();
}

Product generic(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                const SparseMatrix& matrix, const Dense& b, const void* beta, const Dense& c,
                cudaDataType type) {
  const Sparse a = matrix.after(operation);
  require(alpha != nullptr && beta != nullptr);
  require(c.rows == (a.is_transposed ? a.cols() : a.rows()) &&
          b.rows == (a.is_transposed ? a.rows() : a.cols()) && b.cols == c.cols);
  const bool wide = is_double(type);
  require(c.values.is_wide == wide && b.values.is_wide == wide && (wide || !a.values.is_wide),
          Refusal::not_supported);
  require(a.n_var == 1 || !a.is_transposed, Refusal::not_supported);
  return {context(handle), {alpha, wide}, a, "vecX", b, {beta, wide}, "vecY", c};
}

/// The three routines of a product differ in their last argument, and in what they do with it.
using Step = void(const Product& product, SparseMatrix& matrix, void* last);

void give_size(const Product& product, SparseMatrix& /*matrix*/, void* size) {
  at(static_cast<std::size_t*>(size)) = product.workspace_bytes();
}

void preprocess(const Product& product, SparseMatrix& matrix, void* buffer) {
  matrix.preprocessed =
      product.handle.stamp_workspace("externalBuffer", buffer, product.workspace_bytes());
}

/// A buffer that has been preprocessed for the matrix must be as it was left. Any other is scratch.
void compute(const Product& product, SparseMatrix& matrix, void* buffer) {
  const bool has_blocks = matrix.format > CUSPARSE_FORMAT_COO;
  require(!has_blocks || product.a.n_var > 1, Refusal::not_supported);
  if (matrix.preprocessed && matrix.preprocessed->first == buffer) {
    product.handle.check_workspace("externalBuffer", *matrix.preprocessed);
  } else {
    product.handle.take_workspace("externalBuffer", buffer, product.workspace_bytes());
  }
  product.compute();
}

template <Step step>
void spmv(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha, const void* a,
          const void* x, const void* beta, const void* y, cudaDataType type,
          cusparseSpMVAlg_t /*algorithm*/, void* last) {
  auto& matrix = object<SparseMatrix>(a, "matA");
  step(generic(handle, operation, alpha, matrix, object<DenseVector>(x, "vecX"), beta,
               object<DenseVector>(y, "vecY"), type),
       matrix, last);
}

template <Step step>
void spmm(cusparseHandle_t handle, cusparseOperation_t of_a, cusparseOperation_t of_b,
          const void* alpha, const void* a, const void* b, const void* beta, const void* c,
          cudaDataType type, cusparseSpMMAlg_t /*algorithm*/, void* last) {
  auto& matrix = object<SparseMatrix>(a, "matA");
  const Dense& right = object<DenseMatrix>(b, "matB");
  Product product =
      generic(handle, of_a, alpha, matrix, transposes(of_b) ? right.transposed() : right, beta,
              object<DenseMatrix>(c, "matC"), type);
  product.b_name = "matB";
  product.c_name = "matC";
  step(product, matrix, last);
}

}  // namespace

Models product_models() {
  return {
      WARPCHECK_MODELS(cusparse, bsrmv, bsrmv),
      WARPCHECK_MODEL(cusparseSpMV_bufferSize, spmv<give_size>),
#if CUSPARSE_VERSION >= 12300
      WARPCHECK_MODEL(cusparseSpMV_preprocess, spmv<preprocess>),
#endif
      WARPCHECK_MODEL(cusparseSpMV, spmv<compute>),
      WARPCHECK_MODEL(cusparseSpMM_bufferSize, spmm<give_size>),
      WARPCHECK_MODEL(cusparseSpMM_preprocess, spmm<preprocess>),
      WARPCHECK_MODEL(cusparseSpMM, spmm<compute>),
  };
}

}  // namespace warpcheck::models
