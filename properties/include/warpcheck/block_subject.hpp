// The parts of a declaration that operations on dense blocks, and on sparse matrices of them,
// share.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <warpcheck/subject.hpp>

namespace warpcheck {

template <class Self, class Arguments>
class DenseBlockDeclaration : public Declaration<Self, Arguments> {
 public:
  /// Rows and columns of a block: 1 to 8 unless said.
  [[nodiscard]] Self& block_sizes(std::int64_t lo, std::int64_t hi) {
    return this->limit("block_sizes", lo, hi);
  }

  /// For kernels that are compiled for some sizes: `block_sizes({2, 4, 5})`.
  [[nodiscard]] Self& block_sizes(std::initializer_list<std::int64_t> sizes) {
    this->definition_->block_sizes(sizes.begin(), sizes.size());
    return this->self();
  }

  /// Blocks are always column-major.
  [[nodiscard]] Self& column_major_blocks() { return this->with("column_major_blocks"); }

  /// Blocks are in either order, as `a.column_major` says.
  [[nodiscard]] Self& any_block_order() { return this->with("any_block_order"); }

 protected:
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): there are classes between it and Self.
  DenseBlockDeclaration(detail::Text name, const char* operation, detail::Types types)
      : Declaration<Self, Arguments>(name, operation, types) {
    this->definition_->limit("block_sizes", 1, 8);
  }
};

template <class Self, class Arguments>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only protected constructors.
class BlockDeclaration : public DenseBlockDeclaration<Self, Arguments> {
 public:
  /// The range of the number of blocks in a row.
  [[nodiscard]] Self& row_lengths(std::int64_t lo, std::int64_t hi) {
    return this->limit("row_lengths", lo, hi);
  }

  /// Matrices come as `coo`, `ldu`, `ell` or `sliced_ell(height)`, and not as block CSR.
  [[nodiscard]] Self& stored_as(Format format) {
    if (format.slice_height != 0)
      this->limit("slice_height", format.slice_height, format.slice_height);
    return this->with(format.call);
  }

  /// The padding of ELL is zero blocks in the first column. Otherwise its column is -1.
  [[nodiscard]] Self& pads_with_zeros() { return this->with("pads_with_zeros"); }

  /// The arrays may have `a.capacity` slots, more than `a.blocks`.
  [[nodiscard]] Self& spare_capacity() { return this->with("spare_capacity"); }

  /// A row may name a column more than once, and means the sum of those blocks.
  [[nodiscard]] Self& duplicate_entries() { return this->with("duplicate_entries"); }

  /// Row offsets and columns always count from 1.
  [[nodiscard]] Self& one_based() { return this->with("one_based"); }

  /// They count from 0 or from 1, as `a.index_base` says.
  [[nodiscard]] Self& any_index_base() { return this->with("any_index_base"); }

  /// The columns of a row may come in any order.
  [[nodiscard]] Self& unsorted_columns() { return this->with("unsorted_columns"); }

  /// Given unsorted columns, the subject either is right or throws.
  [[nodiscard]] Self& may_refuse_unsorted_columns() {
    return this->with("may_refuse_unsorted_columns");
  }

  /// The subject throws on a column or another index out of range, and on row offsets that fall or
  /// do not end at `blocks`.
  [[nodiscard]] Self& refuses_invalid_pattern() { return this->with("refuses_invalid_pattern"); }

 protected:
  using DenseBlockDeclaration<Self, Arguments>::DenseBlockDeclaration;
};

/// Unless said, a matrix has at least one block row, and at least as many block columns. Its
/// columns ascend, and its rows, even all of them, may be empty.
template <class Self, class Arguments>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only protected constructors.
class RectangularDeclaration : public BlockDeclaration<Self, Arguments> {
 public:
  /// n_var == n_eqn.
  [[nodiscard]] Self& square_blocks() { return this->with("square_blocks"); }

  /// block_cols == block_rows: no halo.
  [[nodiscard]] Self& square_matrices() { return this->with("square_matrices"); }

  /// There may be fewer block columns than block rows.
  [[nodiscard]] Self& tall_matrices() { return this->with("tall_matrices"); }

 protected:
  using BlockDeclaration<Self, Arguments>::BlockDeclaration;
};

}  // namespace warpcheck
