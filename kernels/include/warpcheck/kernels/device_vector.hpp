// Device memory with an owner.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <warpcheck/kernels/span.hpp>

namespace warpcheck::kernels {

namespace detail {

/// Null for an empty array.
void* allocate(std::size_t size, std::size_t element_bytes);

struct Free {
  void operator()(void* data) const noexcept;
};

}  // namespace detail

/// An array from cudaMalloc, of fixed size. It can be moved, and is never copied implicitly.
template <class T>
class DeviceVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  DeviceVector() = default;

  /// The elements are left undefined.
  explicit DeviceVector(std::size_t size)
      : data_(static_cast<T*>(detail::allocate(size, sizeof(T)))), size_(size) {}

  template <class U, Space Where>
  explicit DeviceVector(Span<U, Where> from, cudaStream_t stream = nullptr)
      : DeviceVector(from.size()) {
    kernels::copy(from, span(), stream);
  }

  explicit DeviceVector(const std::vector<T>& from, cudaStream_t stream = nullptr)
      : DeviceVector(host_span(from), stream) {}

  DeviceVector(DeviceVector&& other) noexcept
      : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}

  DeviceVector& operator=(DeviceVector&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  std::size_t size_bytes() const { return size_ * sizeof(T); }
  bool empty() const { return size_ == 0; }

  DeviceSpan<T> span() { return {detail::Trusted{}, data(), size_}; }
  DeviceSpan<const T> span() const { return {detail::Trusted{}, data(), size_}; }
  operator DeviceSpan<T>() & { return span(); }
  operator DeviceSpan<const T>() const& { return span(); }

  /// Waits for `stream`.
  std::vector<T> to_host(cudaStream_t stream = nullptr) const {
    std::vector<T> result(size_);
    kernels::copy(span(), host_span(result), stream);
    return result;
  }

 private:
  std::unique_ptr<T, detail::Free> data_;
  std::size_t size_ = 0;
};

/// Untyped device memory, as workspaces are.
using DeviceBuffer = DeviceVector<std::byte>;

}  // namespace warpcheck::kernels
