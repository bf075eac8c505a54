// The fields in which a subject gets a sparse matrix, and gives one back.
#pragma once

#include <cstdint>

#include <warpcheck/definition.hpp>

namespace warpcheck {

/// Where the entries of a matrix lie; or a graph.
template <class Index>
struct CsrPattern {
  static_assert(std::is_integral_v<Index>);

  Index block_rows;
  Index block_cols;
  Index blocks;
  const Index* row_ptr;
  const Index* col_ind;
  Index index_base;  ///< 0 unless the contract says otherwise.
};

template <class T, class Index>
struct BlockCsr : CsrPattern<Index> {
  Index n_var;  ///< Rows of a block.
  Index n_eqn;  ///< Its columns.
  const T* values;
  bool column_major;  ///< Of the entries in a block; false unless the contract says otherwise.
};

/// A sparse output. It has the index base and the order in blocks of the inputs. Its columns must
/// ascend, and a zero may be stored or left out.
template <class T, class Index>
class CsrResult {
 public:
  struct Arrays {
    Index* row_ptr;
    Index* col_ind;
    T* values;
  };

  /// The arrays to fill, once it is known how many blocks the result has.
  Arrays operator()(std::int64_t blocks) const {
    using detail::FieldName;
    const std::int64_t area = call_->integer(n_var_) * call_->integer(n_eqn_);
    return {static_cast<Index*>(call_->array(FieldName(name_, "row_ptr"))),
            static_cast<Index*>(call_->allocate(FieldName(name_, "col_ind"), blocks)),
            static_cast<T*>(call_->allocate(FieldName(name_, "values"), blocks * area))};
  }

 private:
  friend class Operands;

  const detail::Call* call_;
  const char* name_;
  const char* n_var_;
  const char* n_eqn_;
};

}  // namespace warpcheck
