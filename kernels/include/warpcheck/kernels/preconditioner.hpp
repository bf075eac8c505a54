// What the preconditioners and TriangularSolver share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/span.hpp>

namespace warpcheck::kernels {

namespace detail {
template <class T>
class Method;
}

/// A preconditioner M of a square matrix with square blocks and fewer than 2^31 of them, without
/// pivoting between blocks or inside them. T is float or double.
///
/// Made from a pattern, it analyzes and allocates, and the factors come with the first update. That
/// throws Breakdown for a missing diagonal block, and InvalidArgument for a malformed pattern or a
/// repeated column. Made from a matrix, it goes on to update. Both wait for the stream.
///
/// The object owns its factors and workspace, and keeps no reference to the matrix. Calls on one
/// object must be ordered, by one stream or by events.
template <class T>
class Preconditioner {
 public:
  Preconditioner(Preconditioner&& other) noexcept;
  Preconditioner& operator=(Preconditioner&& other) noexcept;
  ~Preconditioner();

  /// Factors new values, stored as the analyzed pattern says. Waits for `stream`, and throws
  /// Breakdown for a zero pivot, after which apply refuses until an update succeeds.
  void update(DeviceSpan<const T> values, cudaStream_t stream = nullptr);
  /// Goes through a temporary copy on the device.
  void update(HostSpan<const T> values, cudaStream_t stream = nullptr);

  /// The two halves of update. The first neither allocates nor synchronizes, so a graph can hold
  /// it. The second waits for `stream`, and throws if the latest factorization met a zero pivot.
  void update_async(DeviceSpan<const T> values, cudaStream_t stream = nullptr);
  void check_pivots(cudaStream_t stream = nullptr);

  /// x = relaxation M^-1 rhs. x may be rhs itself. It runs on `stream`, with no allocation or
  /// synchronization, and gives the same bits on every run.
  void apply(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream = nullptr);

  /// 1 at first. It holds for later calls of apply, and not for those already in a graph.
  void set_relaxation(T relaxation);
  T relaxation() const;

  const BlockShape& shape() const;
  /// The steps of apply that must follow one another.
  std::int64_t levels() const;
  /// The device memory that the object holds.
  std::size_t device_bytes() const;

 protected:
  using MakeMethod =
      std::function<std::unique_ptr<detail::Method<T>>(const BlockPattern&, cudaStream_t)>;
  Preconditioner(const MakeMethod& make, const BlockPattern& pattern, cudaStream_t stream);

  /// Throws Error unless the latest update has succeeded, as far as is known.
  detail::Method<T>& factored() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Makes a Self from arrays, and throws WrongMemoryKind for one that belongs to the other call.
template <class Self, class T>
class FromArrays {
 public:
  template <class Index>
  static Self from_host(const BlockShape& shape, const Index* row_ptr, const Index* col_ind,
                        const T* values, cudaStream_t stream = nullptr) {
    const auto a = BlockMatrix<T>::from_host(shape, row_ptr, col_ind, values, stream);
    return Self(a.view(), stream);
  }

  template <class Index>
  static Self from_device(const BlockShape& shape, const Index* row_ptr, const Index* col_ind,
                          const T* values, cudaStream_t stream = nullptr) {
    return Self(BlockMatrixView<T>::from_device(shape, row_ptr, col_ind, values), stream);
  }

 private:
  FromArrays() = default;
  friend Self;
};

}  // namespace warpcheck::kernels
