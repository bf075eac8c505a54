// What cuSPARSE's handles and descriptors stand for.
#pragma once

#include <cusparse.h>

#include <optional>

#include "model.hpp"

namespace warpcheck::models {

template <>
cusparseStatus_t status_of(Refusal refusal);

/// A cusparseMatDescr_t.
struct Properties {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;

  Triangle triangle() const {
    return {fill == CUSPARSE_FILL_MODE_UPPER, diagonal == CUSPARSE_DIAG_TYPE_UNIT};
  }
};

/// A cusparseSpMatDescr_t.
struct SparseMatrix {
  int64_t rows() const { return stored.is_transposed ? stored.cols() : stored.rows(); }
  int64_t cols() const { return stored.is_transposed ? stored.rows() : stored.cols(); }
  /// As an operand of a kernel.
  Sparse after(cusparseOperation_t operation) const;

  Sparse stored;
  cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
  Properties properties{};
  /// Of the buffer that was last preprocessed for it.
  std::optional<Stamp> preprocessed{};
};

struct DenseVector : Dense {};
struct DenseMatrix : Dense {};

const Context& context(cusparseHandle_t handle);

/// The matrix of a routine that takes its arrays one by one.
Sparse legacy_matrix(const Properties& properties, cusparseDirection_t direction, int block_rows,
                     int block_cols, int blocks, int block_size, Values values, const int* row_ptr,
                     const int* col_ind);

/// Checks its arrays, as `use` does one.
Sparse use(const Sparse& matrix, char letter = 'A');

/// Whether it is double. Ends the run if it is not float either.
bool is_double(cudaDataType type);
bool transposes(cusparseOperation_t operation);

/// The size of a workspace with that many bytes between the words of a stamp.
inline std::size_t with_stamp(std::size_t bytes) { return (bytes + 16 + 127) / 128 * 128; }

}  // namespace warpcheck::models
