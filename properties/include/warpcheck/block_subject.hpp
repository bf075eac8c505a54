// The part of a declaration that operations on block CSR matrices share.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <warpcheck/subject.hpp>

namespace warpcheck {

template <class Self, class Arguments>
class BlockDeclaration : public Declaration<Self, Arguments> {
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

  /// The range of the number of blocks in a row.
  [[nodiscard]] Self& row_lengths(std::int64_t lo, std::int64_t hi) {
    return this->limit("row_lengths", lo, hi);
  }

  /// Blocks are always column-major.
  [[nodiscard]] Self& column_major_blocks() { return this->with("column_major_blocks"); }

  /// Blocks are in either order, as `a.column_major` says.
  [[nodiscard]] Self& any_block_order() { return this->with("any_block_order"); }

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

  /// The subject throws on a column out of range, and on row offsets that fall or do not end at
  /// `blocks`.
  [[nodiscard]] Self& refuses_invalid_pattern() { return this->with("refuses_invalid_pattern"); }

 protected:
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): there are classes between it and Self.
  BlockDeclaration(detail::Text name, const char* operation, detail::Scalar value,
                   detail::Scalar index)
      : Declaration<Self, Arguments>(name, operation, value, index) {
    this->definition_->limit("block_sizes", 1, 8);
  }
};

}  // namespace warpcheck
