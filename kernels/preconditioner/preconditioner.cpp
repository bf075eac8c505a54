#include <warpcheck/kernels/preconditioner.hpp>

#include <algorithm>

#include "memory/arguments.hpp"
#include "memory/fill.hpp"
#include "preconditioner/method.hpp"

namespace warpcheck::kernels {
namespace {

void check_shape(const BlockShape& shape) {
  if (shape.n_var != shape.n_eqn) {
    throw InvalidArgument(sentence("blocks are ", shape.n_var, "x", shape.n_eqn,
                                   ", but a preconditioner needs square ones"));
  }
  if (shape.block_rows != shape.block_cols) {
    throw InvalidArgument(sentence("the matrix has ", shape.block_rows, " block rows and ",
                                   shape.block_cols,
                                   " block columns, but a preconditioner needs a square one"));
  }
  if (std::max(shape.blocks, shape.block_rows) > INT32_MAX) {
    throw Unsupported(
        sentence("the matrix has ", shape.blocks, " blocks in ", shape.block_rows,
                 " block rows, but a preconditioner takes fewer than 2^31 of either"));
  }
}

}  // namespace

void require_factors(bool factored) {
  if (!factored) throw Error("the preconditioner has no factors; an update must succeed first");
}

void FirstFaults::refuse() const {
  if (repeated_column != none) {
    throw InvalidArgument(sentence("col_ind repeats a column in block row ", repeated_column,
                                   "; add the two blocks"));
  }
  if (missing_diagonal != none) {
    throw Breakdown(Breakdown::Cause::missing_diagonal, missing_diagonal);
  }
}

template <class T>
struct Preconditioner<T>::State {
  BlockShape shape;
  std::unique_ptr<detail::Method<T>> method;
  DeviceVector<unsigned> first_zero_pivot{1};
  T relaxation = 1;
  bool updated = false;
  /// As of the latest check_pivots, unless an update has followed.
  bool broke_down = false;
};

template <class T>
Preconditioner<T>::Preconditioner(const MakeMethod& make, const BlockPattern& pattern,
                                  cudaStream_t stream) {
  check_shape(pattern.shape());
  pattern.validate(stream);
  state_ = std::make_unique<State>(State{pattern.shape(), make(pattern, stream)});
  fill_bytes(state_->first_zero_pivot, 0xff, stream);
  check_cuda(cudaStreamSynchronize(stream), "the analysis of a pattern");
}

template <class T>
Preconditioner<T>::Preconditioner(Preconditioner&& other) noexcept = default;
template <class T>
Preconditioner<T>& Preconditioner<T>::operator=(Preconditioner&& other) noexcept = default;
template <class T>
Preconditioner<T>::~Preconditioner() = default;

template <class T>
void Preconditioner<T>::update(DeviceSpan<const T> values, cudaStream_t stream) {
  update_async(values, stream);
  check_pivots(stream);
}

template <class T>
void Preconditioner<T>::update(HostSpan<const T> values, cudaStream_t stream) {
  const DeviceVector<T> uploaded(values, stream);
  update(uploaded.span(), stream);
}

template <class T>
void Preconditioner<T>::update_async(DeviceSpan<const T> values, cudaStream_t stream) {
  State& s = *state_;
  require_size("values", values.size(), s.shape.values());
  if (!values.empty()) {
    fill_bytes(s.first_zero_pivot, 0xff, stream);
    s.method->factor(values.data(), s.first_zero_pivot.data(), stream);
  }
  s.updated = true;
  s.broke_down = false;
}

template <class T>
void Preconditioner<T>::check_pivots(cudaStream_t stream) {
  const unsigned row = state_->first_zero_pivot.to_host(stream)[0];
  state_->broke_down = row != none;
  if (state_->broke_down) throw Breakdown(Breakdown::Cause::zero_pivot, row);
}

template <class T>
detail::Method<T>& Preconditioner<T>::factored() const {
  require_factors(state_->updated && !state_->broke_down);
  return *state_->method;
}

template <class T>
void Preconditioner<T>::apply(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream) {
  detail::Method<T>& method = factored();
  require_size("rhs", rhs.size(), shape().rows());
  require_size("x", x.size(), shape().rows());
  if (overlap(rhs, x) && rhs.data() != x.data()) {
    throw InvalidArgument("x overlaps rhs in part; it must be rhs itself, or apart from it");
  }
  if (!x.empty()) method.apply(rhs.data(), state_->relaxation, x.data(), stream);
}

template <class T>
void Preconditioner<T>::set_relaxation(T relaxation) {
  state_->relaxation = relaxation;
}

template <class T>
T Preconditioner<T>::relaxation() const {
  return state_->relaxation;
}

template <class T>
const BlockShape& Preconditioner<T>::shape() const {
  return state_->shape;
}

template <class T>
std::int64_t Preconditioner<T>::levels() const {
  return state_->method->levels();
}

template <class T>
std::size_t Preconditioner<T>::device_bytes() const {
  return state_->first_zero_pivot.size_bytes() + state_->method->device_bytes();
}

template class Preconditioner<float>;
template class Preconditioner<double>;

}  // namespace warpcheck::kernels
