// Operations that make a matrix. Once a subject knows how many blocks that has, it asks for room:
//
//   const auto c = a.result(blocks);  // Then it fills c.row_ptr, c.col_ind and c.values.
#pragma once

#include <warpcheck/block_subject.hpp>

namespace warpcheck {

/// Two matrices of square blocks.
template <class T, class Index>
struct TwoMatrixArguments {
  BlockCsr<T, Index> left;
  BlockCsr<T, Index> right;
  Index n_var;
  CsrResult<T, Index> result;
  cudaStream_t stream;

  void declare(Operands& operands, const char* left_columns = "block_cols",
               const char* right_rows = "block_rows") {
    operands.size("block_rows", left.block_rows);
    operands.size("block_cols", right.block_cols);
    operands.block_size("n_var", n_var);
    operands.matrix("left", left, "block_rows", left_columns, "n_var", "n_var");
    operands.matrix("right", right, right_rows, "block_cols", "n_var", "n_var");
    operands.result("result", result, "block_rows", "block_cols", "n_var", "n_var");
    operands.stream(stream);
  }
};

/// result = left + right.
template <class T, class Index>
using SpaddArguments = TwoMatrixArguments<T, Index>;

/// result = left right.
template <class T, class Index>
struct SpgemmArguments : TwoMatrixArguments<T, Index> {
  void declare(Operands& operands) {
    operands.size("inner", this->left.block_cols);
    TwoMatrixArguments<T, Index>::declare(operands, "inner", "inner");
  }
};

/// result = A^T, with blocks of n_eqn rows by n_var columns.
template <class T, class Index>
struct TransposeArguments : BlockCsr<T, Index> {
  CsrResult<T, Index> result;
  bool conjugated;
  cudaStream_t stream;

  void declare(Operands& operands) {
    operands.size("block_rows", this->block_rows);
    operands.size("block_cols", this->block_cols);
    operands.block_size("n_var", this->n_var);
    operands.block_size("n_eqn", this->n_eqn);
    operands.flag("conjugated", conjugated);
    operands.matrix("", *this, "block_rows", "block_cols", "n_var", "n_eqn");
    operands.result("result", result, "block_cols", "block_rows", "n_eqn", "n_var");
    operands.stream(stream);
  }
};

/// result is the sum of `blocks` triplets, which count from 0 and come in any order.
template <class T, class Index>
struct AssembleArguments {
  Index block_rows;
  Index block_cols;
  Index blocks;
  Index n_var;
  const Index* row_ind;
  const Index* col_ind;
  const T* values;
  bool column_major;
  CsrResult<T, Index> result;
  cudaStream_t stream;

  void declare(Operands& operands) {
    operands.size("block_rows", block_rows);
    operands.size("block_cols", block_cols);
    operands.size("blocks", blocks);
    operands.block_size("n_var", n_var);
    operands.input("row_ind", row_ind, "blocks").into("block_rows");
    operands.input("col_ind", col_ind, "blocks").into("block_cols");
    operands.input("values", values, "blocks * n_var * n_var").in_blocks().kept();
    operands.result("result", result, "block_rows", "block_cols", "n_var", "n_var");
    operands.block_order(column_major);
    operands.stream(stream);
  }
};

template <class Arguments>
class SparseResultDeclaration
    : public RectangularDeclaration<SparseResultDeclaration<Arguments>, Arguments> {
 public:
  SparseResultDeclaration(detail::Text name, const char* operation, detail::Types types)
      : SparseResultDeclaration::RectangularDeclaration(name, operation, types) {}

  /// The range of the number of block columns; in a product, of those of `right`.
  [[nodiscard]] SparseResultDeclaration& columns(std::int64_t lo, std::int64_t hi) {
    return this->limit("block_cols", lo, hi);
  }

  /// The result stores just the blocks that have a term, even those that are zero.
  [[nodiscard]] SparseResultDeclaration& exact_pattern() { return this->with("exact_pattern"); }

  /// The result of a transposition is A^H.
  [[nodiscard]] SparseResultDeclaration& conjugated() {
    static_assert(std::is_same_v<decltype(Arguments::conjugated), bool>,
                  "only a transposition can conjugate");
    return this->with("conjugated");
  }
};

/// Unless said: any shape; at least one triplet; blocks of 1x1.
template <class T, class Index>
class AssembleDeclaration
    : public DenseBlockDeclaration<AssembleDeclaration<T, Index>, AssembleArguments<T, Index>> {
 public:
  explicit AssembleDeclaration(detail::Text name)
      : AssembleDeclaration::DenseBlockDeclaration(name, "assemble", detail::types_of<T, Index>()) {
    this->limit("block_sizes", 1, 1);
  }

  /// The ranges of `block_cols` and of `blocks`.
  [[nodiscard]] AssembleDeclaration& columns(std::int64_t lo, std::int64_t hi) {
    return this->limit("block_cols", lo, hi);
  }
  [[nodiscard]] AssembleDeclaration& triplets(std::int64_t lo, std::int64_t hi) {
    return this->limit("blocks", lo, hi);
  }

  /// The result stores just the blocks that have a term, even those that are zero.
  [[nodiscard]] AssembleDeclaration& exact_pattern() { return this->with("exact_pattern"); }

  /// The subject throws on a triplet outside the matrix.
  [[nodiscard]] AssembleDeclaration& refuses_invalid_pattern() {
    return this->with("refuses_invalid_pattern");
  }

  /// Neither changes anything: blocks are always square, and any matrix may be tall.
  [[nodiscard]] AssembleDeclaration& square_blocks() { return *this; }
  [[nodiscard]] AssembleDeclaration& tall_matrices() { return *this; }
};

template <class T, class Index = int>
SparseResultDeclaration<SpgemmArguments<T, Index>> spgemm(detail::Text name) {
  return {name, "spgemm", detail::types_of<T, Index>()};
}

template <class T, class Index = int>
SparseResultDeclaration<SpaddArguments<T, Index>> spadd(detail::Text name) {
  return {name, "spadd", detail::types_of<T, Index>()};
}

template <class T, class Index = int>
SparseResultDeclaration<TransposeArguments<T, Index>> transpose(detail::Text name) {
  return {name, "transpose", detail::types_of<T, Index>()};
}

template <class T, class Index = int>
AssembleDeclaration<T, Index> assemble(detail::Text name) {
  return AssembleDeclaration<T, Index>(name);
}

}  // namespace warpcheck
