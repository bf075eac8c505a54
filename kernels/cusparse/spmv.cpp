#include <algorithm>

#include "cusparse/descriptors.hpp"
#include "spmv/arguments.hpp"

namespace warpcheck::kernels::cusparse {
namespace {

/// bsrmv takes no matrix without blocks, so that becomes a CSR matrix with these row offsets.
template <class T>
Matrix describe_empty(const BlockShape& shape, DeviceVector<std::int64_t>& zeros) {
  zeros = DeviceVector<std::int64_t>(std::vector<std::int64_t>(shape.rows() + 1));
  return make<Matrix>("cusparseCreateCsr", cusparseCreateCsr, shape.rows(), shape.cols(), 0,
                      zeros.data(), nullptr, nullptr, CUSPARSE_INDEX_64I, CUSPARSE_INDEX_64I,
                      CUSPARSE_INDEX_BASE_ZERO, value_type<T>);
}

int library_property(libraryPropertyType property) {
  int value = 0;
  check(cusparseGetProperty(property, &value), "cusparseGetProperty");
  return value;
}

}  // namespace

// The library that is loaded may be older than the header.
bool has_generic_bsr() {
  const int loaded = 1000 * library_property(MAJOR_VERSION) +
                     100 * library_property(MINOR_VERSION) + library_property(PATCH_LEVEL);
  return std::min(loaded, CUSPARSE_VERSION) >= 12603;
}

template <class T>
struct Spmv<T>::State {
  Handle handle;
  BlockMatrixView<T> a;
  bool transposed;
  /// One of these two, by the routine.
  Matrix matrix;
  Description description;
  DeviceVector<std::int64_t> empty_row_ptr;
  DeviceBuffer workspace;
  bool prepared = false;
};

template <class T>
Spmv<T>::Spmv(const Handle& handle, const BlockMatrixView<T>& a, SpmvRoutine routine)
    : state_(new State{handle, a, routine == SpmvRoutine::transposed}) {
  require_square_blocks(a.shape());
  // cuSPARSE 12.6 takes such a matrix, and ends in an illegal address.
  require(a.pattern().index_bytes() == 8 || a.values().size() < std::size_t{1} << 31,
          "2^31 values or more with 32-bit indices");
  require(!state_->transposed || a.shape().n_var == 1, "blocks in a transposed product");
  const bool generic = routine != SpmvRoutine::bsrmv;
  if (generic && (a.shape().n_var == 1 || has_generic_bsr())) {
    state_->matrix = describe_matrix(a);
  } else if (a.shape().blocks == 0) {
    state_->matrix = describe_empty<T>(a.shape(), state_->empty_row_ptr);
  } else {
    require_int_indices(a.pattern(),
                        generic ? "bsrmv, its only routine for blocks before 12.6.3" : "bsrmv");
    require(a.shape().n_var > 1, "1x1 blocks in bsrmv");
    state_->description = describe(a.shape());
  }
}

template <class T>
void Spmv<T>::multiply(T alpha, DeviceSpan<const T> x, T beta, DeviceSpan<T> y,
                       cudaStream_t stream) {
  constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  State& s = *state_;
  const BlockShape& shape = s.a.shape();
  check_vectors(s.a, x, y, s.transposed);
  cusparseHandle_t handle = s.handle.on(stream);
  if (s.description) {
    check(routine_for<T>(cusparseSbsrmv, cusparseDbsrmv)(
              handle, direction_of(shape), plain, shape.block_rows, shape.block_cols, shape.blocks,
              &alpha, s.description.get(), s.a.values().data(),
              static_cast<const int*>(s.a.pattern().row_ptr()),
              static_cast<const int*>(s.a.pattern().col_ind()), shape.n_var, x.data(), &beta,
              y.data()),
          "bsrmv");
    return;
  }

  const Vector from = describe_vector<T>(x);
  const Vector to = describe_vector<T>(y);
  const auto call = [&](auto routine, auto last, std::string_view name) {
    check(
        routine(handle, s.transposed ? CUSPARSE_OPERATION_TRANSPOSE : plain, &alpha, s.matrix.get(),
                from.get(), &beta, to.get(), value_type<T>, CUSPARSE_SPMV_ALG_DEFAULT, last),
        name);
  };
  if (!s.prepared) {
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes, "cusparseSpMV_bufferSize");
    s.workspace = DeviceBuffer(bytes);
#if CUSPARSE_VERSION >= 12300
    if (shape.n_var == 1) {
      call(cusparseSpMV_preprocess, s.workspace.data(), "cusparseSpMV_preprocess");
    }
#endif
    s.prepared = true;
  }
  call(cusparseSpMV, s.workspace.data(), "cusparseSpMV");
}

template class Spmv<float>;
template class Spmv<double>;

}  // namespace warpcheck::kernels::cusparse
