// The launches of Ilu0, Dilu and LuSgs. Each precision has a source file of its own, so that the
// driver compiles only the one that a program uses.
#pragma once

#include <warpcheck/kernels/dilu.hpp>
#include <warpcheck/kernels/ilu0.hpp>
#include <warpcheck/kernels/lu_sgs.hpp>

#include "ilu0/copy.cuh"
#include "ilu0/factor.cuh"
#include "ilu0/factor_by_warps.cuh"
#include "ilu0/solve.cuh"

namespace warpcheck::kernels {
namespace ilu0_kernel {

template <class T>
class Factors final : public detail::Method<T> {
 public:
  template <Updates Kept>
  static std::unique_ptr<detail::Method<T>> make(const BlockPattern& pattern, cudaStream_t stream) {
    return std::make_unique<Factors>(pattern, Kept, stream);
  }

  Factors(const BlockPattern& pattern, Updates updates, cudaStream_t stream)
      : shape_(pattern.shape()),
        eliminates_(updates != Updates::nothing),
        analysis_(analyze(pattern, updates, stream)),
        factors_(shape_.values()),
        forward_result_(shape_.rows()),
        backward_result_(shape_.rows()),
        done_(eliminates_ ? shape_.block_rows : 0) {
    fill_bytes(forward_result_, 0xff, stream);
  }

  void factor(const T* values, unsigned* first_zero_pivot, cudaStream_t stream) override {
    if (eliminates_) fill_bytes(done_, 0, stream);
    const Factorization<T> arguments{analysis_.structure,
                                     SmallDivisor::of(shape_.n_var),
                                     values,
                                     Strides::of(shape_),
                                     factors_.data(),
                                     done_.data(),
                                     first_zero_pivot};
    if (analysis_.suits_warp_per_row && shape_.n_var <= max_unrolled_size) {
      return with_constant<1, max_unrolled_size>(shape_.n_var, [&](auto size) {
        launch("update", factor_by_warps<T, decltype(size)::value>,
               thread_per_item(shape_.block_rows * warp_size, factor_threads), stream, arguments);
      });
    }
    const Grid grid = warp_per_slice(arguments.structure.lower, factor_threads);
    with_block_size(shape_.n_var, [&](auto size) {
      constexpr int n = decltype(size)::value;
      launch("update", eliminates_ ? ilu0_kernel::factor<T, n> : copy_rows<T, n>, grid, stream,
             arguments);
    });
  }

  void apply(const T* rhs, T relaxation, T* x, cudaStream_t stream) override {
    const Structure& s = analysis_.structure;
    const auto n_var = SmallDivisor::of(shape_.n_var);
    const T* const factors = factors_.data();
    const T* const inverses = factors + s.first_diagonal * shape_.n_var * shape_.n_var;
    T* const y = forward_result_.data();
    T* const z = backward_result_.data();
    start<T>(
        {s.lower, s.ticket, s.needs, n_var, factors, inverses, s.lower.rows, rhs, y, z, 1, nullptr},
        stream);
    start<T>({s.upper, s.ticket, s.needs, n_var, factors, nullptr, s.lower_positions, y, z, y,
              relaxation, x},
             stream);
  }

  std::int64_t levels() const override { return analysis_.levels; }

  std::size_t device_bytes() const override {
    return factors_.size_bytes() + forward_result_.size_bytes() + backward_result_.size_bytes() +
           done_.size_bytes() + analysis_.device_bytes();
  }

 private:
  BlockShape shape_;
  bool eliminates_;
  Analysis analysis_;
  DeviceVector<T> factors_;
  /// All `pending` between calls.
  DeviceVector<T> forward_result_;
  DeviceVector<T> backward_result_;
  DeviceVector<unsigned> done_;
};

}  // namespace ilu0_kernel

template <class T>
Ilu0<T>::Ilu0(const BlockPattern& pattern, cudaStream_t stream)
    : Preconditioner<T>(ilu0_kernel::Factors<T>::template make<ilu0_kernel::Updates::all>, pattern,
                        stream) {}

template <class T>
Dilu<T>::Dilu(const BlockPattern& pattern, cudaStream_t stream)
    : Preconditioner<T>(ilu0_kernel::Factors<T>::template make<ilu0_kernel::Updates::diagonal>,
                        pattern, stream) {}

template <class T>
LuSgs<T>::LuSgs(const BlockPattern& pattern, cudaStream_t stream)
    : Preconditioner<T>(ilu0_kernel::Factors<T>::template make<ilu0_kernel::Updates::nothing>,
                        pattern, stream) {}

}  // namespace warpcheck::kernels
