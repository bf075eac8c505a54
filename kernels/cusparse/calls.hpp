// What the operations need in order to call cuSPARSE.
#pragma once

// Block ILU0 and bsrmv exist only in the part of cuSPARSE that is marked as deprecated.
#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include <climits>
#include <memory>
#include <type_traits>

#include <warpcheck/kernels/cusparse.hpp>

#include "memory/arguments.hpp"

namespace warpcheck::kernels::cusparse {

inline void check(cusparseStatus_t status, std::string_view call) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  const std::string message = sentence(call, " failed with ", cusparseGetErrorName(status), ": ",
                                       cusparseGetErrorString(status));
  if (status == CUSPARSE_STATUS_NOT_SUPPORTED) throw Unsupported(message);
  throw Error(message);
}

inline void require(bool supported, std::string_view what) {
  if (!supported) throw Unsupported(sentence("cuSPARSE cannot take ", what));
}

/// The routine for T, of the two that are given.
template <class T, class Single, class Double>
auto routine_for(Single* single_precision, Double* double_precision) {
  if constexpr (std::is_same_v<T, float>) {
    return single_precision;
  } else {
    return double_precision;
  }
}

template <auto Destroy>
struct Destroyer {
  template <class Pointer>
  void operator()(Pointer pointer) const {
    Destroy(pointer);
  }
};

template <class Pointer, auto Destroy>
using Owner = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroyer<Destroy>>;

/// Owns what `create` writes to its first argument.
template <class Owned, class Create, class... Arguments>
Owned make(std::string_view call, Create create, Arguments... arguments) {
  typename Owned::pointer pointer = nullptr;
  check(create(&pointer, arguments...), call);
  return Owned(pointer);
}

using Description = Owner<cusparseMatDescr_t, cusparseDestroyMatDescr>;

inline cusparseIndexBase_t base_of(const BlockShape& shape) {
  return shape.index_base == 0 ? CUSPARSE_INDEX_BASE_ZERO : CUSPARSE_INDEX_BASE_ONE;
}

inline cusparseDirection_t direction_of(const BlockShape& shape) {
  return shape.layout == BlockLayout::row_major ? CUSPARSE_DIRECTION_ROW
                                                : CUSPARSE_DIRECTION_COLUMN;
}

inline Description describe(const BlockShape& shape) {
  auto description = make<Description>("cusparseCreateMatDescr", cusparseCreateMatDescr);
  check(cusparseSetMatIndexBase(description.get(), base_of(shape)), "cusparseSetMatIndexBase");
  return description;
}

inline void require_square_blocks(const BlockShape& shape) {
  require(shape.n_var == shape.n_eqn,
          sentence(shape.n_var, "x", shape.n_eqn, " blocks, only square ones"));
}

inline void require_int_indices(const BlockPattern& pattern, std::string_view routine) {
  const BlockShape& shape = pattern.shape();
  require(pattern.index_bytes() == sizeof(int), sentence("64-bit indices in ", routine));
  require(shape.blocks > 0, sentence("a matrix without blocks in ", routine));
  require(shape.blocks < INT_MAX && shape.rows() < INT_MAX && shape.cols() < INT_MAX,
          sentence("2^31 blocks, rows or columns in ", routine));
}

}  // namespace warpcheck::kernels::cusparse
