// The fields in which a subject gets a sparse matrix, and gives one back.
#pragma once

#include <cstdint>

#include <warpcheck/definition.hpp>

namespace warpcheck {

/// For `stored_as`. docs/contracts.md lays each out.
struct Format {
  const char* call;
  std::int64_t slice_height = 0;
};

inline constexpr Format coo{"stored_as(coo)"};
inline constexpr Format ldu{"stored_as(ldu)"};
inline constexpr Format ell{"stored_as(ell)"};
constexpr Format sliced_ell(std::int64_t slice_height) {
  return {"stored_as(sliced_ell)", slice_height};
}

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

  // The rest is null, or 0, unless the contract asks for it.
  const Index* row_ind;  ///< Of `coo`.
  Index width;           ///< Of `ell`.
  Index slice_height;    ///< These two are of `sliced_ell`.
  const Index* slice_ptr;
  Index capacity;  ///< The slots of `col_ind`, with padding and spare ones.
};

/// The blocks on one side of the diagonal.
template <class T, class Index>
struct StrictTriangle {
  Index blocks;
  const Index* row_ptr;
  const Index* col_ind;
  const T* values;
};

template <class T, class Index>
struct BlockCsr : CsrPattern<Index> {
  Index n_var;  ///< Rows of a block.
  Index n_eqn;  ///< Its columns.
  const T* values;
  bool column_major;  ///< Of the entries in a block; false unless the contract says otherwise.

  /// Of `ldu`.
  const T* diag;
  StrictTriangle<T, Index> lower;
  StrictTriangle<T, Index> upper;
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
    const std::int64_t area =
        call_->integer(n_var_) * call_->integer(n_eqn_) * (detail::is_complex<T> ? 2 : 1);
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
