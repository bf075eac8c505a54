#include <warpcheck/kernels/jacobi.hpp>

#include "jacobi/kernels.cuh"

namespace warpcheck::kernels {
namespace jacobi_kernel {
namespace {

template <class T>
class Inverses final : public detail::Method<T> {
 public:
  static std::unique_ptr<detail::Method<T>> make(const BlockPattern& pattern, cudaStream_t stream) {
    return std::make_unique<Inverses>(pattern, stream);
  }

  Inverses(const BlockPattern& pattern, cudaStream_t stream)
      : teams_(teams_of(pattern.shape())),
        diagonals_(teams_.rows),
        blocks_(pattern.shape().rows() * pattern.shape().n_var) {
    if (teams_.rows == 0) return;
    DeviceVector<FirstFaults> faults(1);
    fill_bytes(faults, 0xff, stream);
    launch("Jacobi", find_diagonals, thread_per_item(teams_.rows), stream,
           {teams_.rows, IndexReader::row_ptr(pattern), IndexReader::col_ind(pattern),
            diagonals_.data(), faults.data()});
    faults.to_host(stream)[0].refuse();
  }

  void factor(const T* values, unsigned* first_zero_pivot, cudaStream_t stream) override {
    const Inversion<T> arguments{teams_, diagonals_.data(), values, blocks_.data(),
                                 first_zero_pivot};
    if (const unsigned n = teams_.n_var.value; n > max_unrolled_size) {
      return launch("Jacobi::update",
                    n <= 16 ? invert_large<T, 16> : invert_large<T, max_block_size>,
                    grid(large_block_warps * warp_size), stream, arguments);
    }
    with_constant<1, max_unrolled_size>(teams_.n_var.value, [&](auto size) {
      launch("Jacobi::update", invert<T, decltype(size)::value>, grid(), stream, arguments);
    });
  }

  void apply(const T* rhs, T relaxation, T* x, cudaStream_t stream) override {
    const Product<T> arguments{teams_, blocks_.data(), rhs, relaxation, x};
    with_block_size(teams_.n_var.value, [&](auto size) {
      launch("Jacobi::apply", multiply<T, decltype(size)::value>, grid(), stream, arguments);
    });
  }

  std::int64_t levels() const override { return teams_.rows > 0 ? 1 : 0; }
  std::size_t device_bytes() const override {
    return diagonals_.size_bytes() + blocks_.size_bytes();
  }
  DeviceSpan<const T> blocks() const { return blocks_; }

 private:
  static Teams teams_of(const BlockShape& shape) {
    return {static_cast<unsigned>(shape.block_rows), SmallDivisor::of(shape.n_var),
            static_cast<unsigned>(warp_size / shape.n_var), Strides::of(shape)};
  }

  Grid grid(int threads = 256) const {
    return thread_per_item(ceil_div(teams_.rows, teams_.per_warp) * warp_size, threads);
  }

  Teams teams_;
  DeviceVector<unsigned> diagonals_;
  DeviceVector<T> blocks_;
};

}  // namespace
}  // namespace jacobi_kernel

template <class T>
Jacobi<T>::Jacobi(const BlockPattern& pattern, cudaStream_t stream)
    : Preconditioner<T>(jacobi_kernel::Inverses<T>::make, pattern, stream) {}

template <class T>
DeviceSpan<const T> Jacobi<T>::inverses() const {
  return static_cast<const jacobi_kernel::Inverses<T>&>(this->factored()).blocks();
}

template class Jacobi<float>;
template class Jacobi<double>;

}  // namespace warpcheck::kernels
