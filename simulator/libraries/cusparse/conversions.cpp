// From one format of a sparse matrix to another.
#include "descriptors.hpp"

namespace warpcheck::models {
namespace {

constexpr auto csr_to_csc = [](cusparseHandle_t handle, int rows, int cols, int entries,
                               const void* values, const int* row_ptr, const int* col_ind,
                               void* new_values, int* col_ptr, int* row_ind, cudaDataType type,
                               cusparseAction_t action, cusparseIndexBase_t base,
                               cusparseCsr2CscAlg_t /*algorithm*/, auto* last) {
  const Context& h = context(handle);
  require(rows >= 0 && cols >= 0 && entries >= 0);
  const std::size_t bytes = with_stamp(sizeof(int64_t) * cols);
  if constexpr (std::is_same_v<decltype(last), std::size_t*>) {
    at(last) = bytes;
  } else if (h.take_workspace("buffer", last, bytes)) {
    const bool numeric = action == CUSPARSE_ACTION_NUMERIC;
    const Sparse a{
        rows, cols, entries, row_ptr, col_ind, {values, is_double(type)}, static_cast<int>(base)};
    const Sparse transposed{cols,    rows,    entries,
                            col_ptr, row_ind, {numeric ? new_values : nullptr, is_double(type)}};
    use("csrRowPtr", a.row_ptr, rows + 1);
    use("csrColInd", a.col_ind, entries);
    use("csrVal", a.values, numeric ? entries : 0);
    use("cscColPtr", transposed.row_ptr, cols + 1);
    use("cscRowInd", transposed.col_ind, entries);
    use("cscVal", transposed.values, numeric ? entries : 0);
    h.launch(transpose, 1, a, transposed, static_cast<int64_t*>(last));
  }
};

template <bool from_coo>
void convert_rows(cusparseHandle_t handle, const int* from, int entries, int rows, int* to,
                  cusparseIndexBase_t base) {
  const Context& h = context(handle);
  require(rows >= 0 && entries >= 0);
  if (rows == 0) return;
  use("csrRowPtr", Indices(from_coo ? to : from), rows + 1);
  use("cooRowInd", Indices(from_coo ? from : to), entries);
  const Sparse a{
      .block_rows = rows, .blocks = entries, .row_ptr = from, .base = static_cast<int>(base)};
  h.launch(from_coo ? compress_rows : expand_rows, 1, a, Indices(to));
}

}  // namespace

Models conversion_models() {
  return {
      WARPCHECK_MODEL(cusparseCsr2cscEx2, csr_to_csc),
      WARPCHECK_MODEL(cusparseCsr2cscEx2_bufferSize, csr_to_csc),
      WARPCHECK_MODEL(cusparseXcoo2csr, convert_rows<true>),
      WARPCHECK_MODEL(cusparseXcsr2coo, convert_rows<false>),
  };
}

}  // namespace warpcheck::models
