// A solve with one triangle of a matrix, which is stored as L is in ILU0.
#pragma once

#include <warpcheck/kernels/triangular.hpp>

#include "ilu0/copy.cuh"
#include "ilu0/solve.cuh"

namespace warpcheck::kernels {
namespace ilu0_kernel {

template <class T>
class Substitution final : public detail::Method<T> {
 public:
  Substitution(const BlockPattern& pattern, bool upper, bool unit, cudaStream_t stream)
      : shape_(pattern.shape()),
        unit_(unit),
        analysis_(analyze_triangle(pattern, upper, stream)),
        factors_((analysis_.structure.first_diagonal + (unit ? 0 : shape_.block_rows)) *
                 shape_.n_var * shape_.n_var),
        result_(shape_.rows()) {}

  void factor(const T* values, unsigned* first_zero_pivot, cudaStream_t stream) override {
    const Factorization<T> arguments{analysis_.structure,
                                     SmallDivisor::of(shape_.n_var),
                                     values,
                                     Strides::of(shape_),
                                     factors_.data(),
                                     nullptr,
                                     unit_ ? nullptr : first_zero_pivot};
    const Grid grid = warp_per_slice(arguments.structure.lower, factor_threads);
    with_block_size(shape_.n_var, [&](auto size) {
      launch("update", copy_rows<T, decltype(size)::value>, grid, stream, arguments);
    });
  }

  void apply(const T* rhs, T relaxation, T* x, cudaStream_t stream) override {
    const Structure& s = analysis_.structure;
    const T* const inverses =
        unit_ ? nullptr : factors_.data() + s.first_diagonal * shape_.n_var * shape_.n_var;
    fill_bytes(result_, 0xff, stream);
    start<T>({s.lower, s.ticket, s.needs, SmallDivisor::of(shape_.n_var), factors_.data(), inverses,
              s.lower.rows, rhs, result_.data(), nullptr, relaxation, x},
             stream);
  }

  std::int64_t levels() const override { return analysis_.levels; }

  std::size_t device_bytes() const override {
    return factors_.size_bytes() + result_.size_bytes() + analysis_.device_bytes();
  }

 private:
  BlockShape shape_;
  bool unit_;
  Analysis analysis_;
  DeviceVector<T> factors_;
  DeviceVector<T> result_;
};

}  // namespace ilu0_kernel

template <class T>
TriangularSolver<T>::TriangularSolver(const BlockPattern& pattern, Triangle triangle,
                                      Diagonal diagonal, cudaStream_t stream)
    : Preconditioner<T>(
          [=](const BlockPattern& valid, cudaStream_t) {
            return std::make_unique<ilu0_kernel::Substitution<T>>(
                valid, triangle == Triangle::upper, diagonal == Diagonal::unit, stream);
          },
          pattern, stream) {}

}  // namespace warpcheck::kernels
