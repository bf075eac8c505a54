#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/span.hpp>

namespace warpcheck::kernels {

/// The block ILU0 of a square matrix with square blocks and fewer than 2^31 of them, without
/// pivoting between blocks or inside them. T is float or double.
///
/// The object owns its factors and workspace, and keeps no reference to the matrix. Calls on one
/// object must be ordered, by one stream or by events.
template <class T>
class Ilu0 {
 public:
  /// Analyzes the pattern and allocates; the factors come with the first update. Throws Breakdown
  /// for a missing diagonal block, and InvalidArgument for a malformed pattern or a repeated
  /// column. Waits for `stream`.
  explicit Ilu0(const BlockPattern& pattern, cudaStream_t stream = nullptr);

  /// The same, followed by update(a.values()).
  explicit Ilu0(const BlockMatrixView<T>& a, cudaStream_t stream = nullptr);

  template <class Index>
  static Ilu0 from_host(const BlockShape& shape, const Index* row_ptr, const Index* col_ind,
                        const T* values, cudaStream_t stream = nullptr) {
    const auto a = BlockMatrix<T>::from_host(shape, row_ptr, col_ind, values, stream);
    return Ilu0(a.view(), stream);
  }

  template <class Index>
  static Ilu0 from_device(const BlockShape& shape, const Index* row_ptr, const Index* col_ind,
                          const T* values, cudaStream_t stream = nullptr) {
    return Ilu0(BlockMatrixView<T>::from_device(shape, row_ptr, col_ind, values), stream);
  }

  Ilu0(Ilu0&& other) noexcept;
  Ilu0& operator=(Ilu0&& other) noexcept;
  ~Ilu0();

  /// Factors new values, stored as the analyzed pattern says. Waits for `stream`, and throws
  /// Breakdown for a zero pivot, after which apply refuses until an update succeeds.
  void update(DeviceSpan<const T> values, cudaStream_t stream = nullptr);
  /// Goes through a temporary copy on the device.
  void update(HostSpan<const T> values, cudaStream_t stream = nullptr);

  /// The two halves of update. The first neither allocates nor synchronizes, so a graph can hold
  /// it. The second waits for `stream`, and throws if the latest factorization met a zero pivot.
  void update_async(DeviceSpan<const T> values, cudaStream_t stream = nullptr);
  void check_pivots(cudaStream_t stream = nullptr);

  /// x = relaxation U^-1 L^-1 rhs. x may be rhs itself. Two launches on `stream`, with no
  /// allocation or synchronization, and the same bits on every run.
  void apply(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream = nullptr);

  /// 1 at first. It holds for later calls of apply, and not for those already in a graph.
  void set_relaxation(T relaxation);
  T relaxation() const;

  const BlockShape& shape() const;
  /// The steps that must follow one another in the forward and the backward solve together.
  std::int64_t levels() const;
  /// The device memory that the object holds.
  std::size_t device_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpcheck::kernels
