// The members of Ilu0. Each precision has a source file of its own, so that the driver compiles
// only the one that a program uses.
#pragma once

#include <warpcheck/kernels/ilu0.hpp>

#include "ilu0/factor.cuh"
#include "ilu0/solve.cuh"

namespace warpcheck::kernels {

template <class T>
struct Ilu0<T>::State {
  State(const BlockPattern& pattern, cudaStream_t stream)
      : shape(pattern.shape()),
        analysis(ilu0_kernel::analyze(pattern, stream)),
        factors(shape.values()),
        forward_result(shape.rows()),
        backward_result(shape.rows()),
        done(shape.block_rows),
        first_zero_pivot(1) {
    fill_bytes(forward_result, 0xff, stream);
    fill_bytes(first_zero_pivot, 0xff, stream);
    check_cuda(cudaStreamSynchronize(stream), "Ilu0");
  }

  /// Calls `use` with the N of the kernels for this block size.
  template <class Use>
  void with_block_size(const Use& use) const {
    constexpr int last = ilu0_kernel::max_unrolled_size;
    with_constant<0, last>(shape.n_var <= last ? shape.n_var : 0, use);
  }

  void solve(const ilu0_kernel::Solve<T>& arguments, cudaStream_t stream) const {
    const Grid grid = thread_per_item(std::int64_t{arguments.triangle.slice_count} * warp_size,
                                      ilu0_kernel::solve_threads);
    with_block_size([&](auto size) {
      launch("Ilu0::apply", ilu0_kernel::solve<T, decltype(size)::value>, grid, stream, arguments);
    });
  }

  BlockShape shape;
  ilu0_kernel::Analysis analysis;
  DeviceVector<T> factors;
  /// All `pending` between calls.
  DeviceVector<T> forward_result;
  DeviceVector<T> backward_result;
  DeviceVector<unsigned> done;
  DeviceVector<unsigned> first_zero_pivot;
  T relaxation = 1;
  bool updated = false;
  /// As of the latest check_pivots, unless an update has followed.
  bool broke_down = false;
};

template <class T>
Ilu0<T>::Ilu0(const BlockPattern& pattern, cudaStream_t stream)
    : state_(std::make_unique<State>(pattern, stream)) {}

template <class T>
Ilu0<T>::Ilu0(const BlockMatrixView<T>& a, cudaStream_t stream) : Ilu0(a.pattern(), stream) {
  update(a.values(), stream);
}

template <class T>
Ilu0<T>::Ilu0(Ilu0&& other) noexcept = default;
template <class T>
Ilu0<T>& Ilu0<T>::operator=(Ilu0&& other) noexcept = default;
template <class T>
Ilu0<T>::~Ilu0() = default;

template <class T>
void Ilu0<T>::update(DeviceSpan<const T> values, cudaStream_t stream) {
  update_async(values, stream);
  check_pivots(stream);
}

template <class T>
void Ilu0<T>::update(HostSpan<const T> values, cudaStream_t stream) {
  const DeviceVector<T> uploaded(values, stream);
  update(uploaded.span(), stream);
}

template <class T>
void Ilu0<T>::update_async(DeviceSpan<const T> values, cudaStream_t stream) {
  State& s = *state_;
  require_size("values", values.size(), s.shape.values());
  if (!values.empty()) {
    fill_bytes(s.done, 0, stream);
    fill_bytes(s.first_zero_pivot, 0xff, stream);
    const int n = s.shape.n_var;
    const bool row_major = s.shape.layout == BlockLayout::row_major;
    const ilu0_kernel::Factorization<T> arguments{
        s.analysis.structure, SmallDivisor::of(n), values.data(), row_major ? n : 1,
        row_major ? 1 : n,    s.factors.data(),    s.done.data(), s.first_zero_pivot.data()};
    const Grid grid =
        thread_per_item(std::int64_t{arguments.structure.lower.slice_count} * warp_size,
                        ilu0_kernel::factor_threads);
    s.with_block_size([&](auto size) {
      launch("Ilu0::update", ilu0_kernel::factor<T, decltype(size)::value>, grid, stream,
             arguments);
    });
  }
  s.updated = true;
  s.broke_down = false;
}

template <class T>
void Ilu0<T>::check_pivots(cudaStream_t stream) {
  const unsigned row = state_->first_zero_pivot.to_host(stream)[0];
  state_->broke_down = row != ilu0_kernel::none;
  if (state_->broke_down) throw Breakdown(Breakdown::Cause::zero_pivot, row);
}

template <class T>
void Ilu0<T>::apply(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream) {
  State& s = *state_;
  if (!s.updated || s.broke_down) {
    throw Error("Ilu0 has no factors to apply; an update must succeed first");
  }
  require_size("rhs", rhs.size(), s.shape.rows());
  require_size("x", x.size(), s.shape.rows());
  if (overlap(rhs, x) && rhs.data() != x.data()) {
    throw InvalidArgument("x overlaps rhs in part; it must be rhs itself, or apart from it");
  }
  if (x.empty()) return;
  const ilu0_kernel::Structure& structure = s.analysis.structure;
  const auto n_var = SmallDivisor::of(s.shape.n_var);
  const T* const factors = s.factors.data();
  const T* const inverses = factors + structure.first_diagonal * s.shape.n_var * s.shape.n_var;
  T* const y = s.forward_result.data();
  T* const z = s.backward_result.data();
  s.solve({structure.lower, structure.ticket, structure.needs, n_var, factors, inverses,
           structure.lower.rows, rhs.data(), y, z, 1, nullptr},
          stream);
  s.solve({structure.upper, structure.ticket, structure.needs, n_var, factors, nullptr,
           structure.lower_positions, y, z, y, s.relaxation, x.data()},
          stream);
}

template <class T>
void Ilu0<T>::set_relaxation(T relaxation) {
  state_->relaxation = relaxation;
}

template <class T>
T Ilu0<T>::relaxation() const {
  return state_->relaxation;
}

template <class T>
const BlockShape& Ilu0<T>::shape() const {
  return state_->shape;
}

template <class T>
std::int64_t Ilu0<T>::levels() const {
  return state_->analysis.levels;
}

template <class T>
std::size_t Ilu0<T>::device_bytes() const {
  const State& s = *state_;
  std::size_t bytes = s.factors.size_bytes() + s.forward_result.size_bytes() +
                      s.backward_result.size_bytes() + s.done.size_bytes() +
                      s.first_zero_pivot.size_bytes();
  for (const DeviceBuffer& array : s.analysis.arrays) bytes += array.size();
  return bytes;
}

}  // namespace warpcheck::kernels
