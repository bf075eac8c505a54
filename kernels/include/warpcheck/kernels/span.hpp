// Views whose type says who may read them, and copies between them.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <vector>

#include <warpcheck/kernels/error.hpp>

namespace warpcheck::kernels {

/// Memory from cudaHostRegister counts as pinned.
enum class MemoryKind { pageable, pinned, managed, device };

MemoryKind memory_kind(const void* pointer);
std::string_view to_string(MemoryKind kind);

/// Host code can use all kinds but device memory; kernels can use all but pageable memory.
enum class Space { host, device };

namespace detail {

/// The address at which `space` sees the array. Throws unless it can see the first and last byte.
void* checked_address(Space space, const void* data, std::size_t size, std::size_t element_bytes,
                      std::size_t alignment, std::string_view name, std::string_view advice = {});
void check_subspan(std::size_t offset, std::size_t count, std::size_t size);

struct CopyEnd {
  Space space;
  const void* data;
  std::size_t size;
};
void copy(CopyEnd from, CopyEnd to, std::size_t element_bytes, cudaStream_t stream);

/// The one way past the check, for memory whose kind the library already knows.
struct Trusted {};

}  // namespace detail

/// An array that code running in `Where` can use. It owns nothing.
template <class T, Space Where>
class Span {
 public:
  Span() = default;
  Span(detail::Trusted, T* data, std::size_t size) : data_(data), size_(size) {}

  template <class U, class = std::enable_if_t<std::is_same_v<const U, T>>>
  Span(Span<U, Where> other) : data_(other.data()), size_(other.size()) {}

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::size_t size_bytes() const { return size_ * sizeof(T); }
  bool empty() const { return size_ == 0; }

  Span subspan(std::size_t offset, std::size_t count) const {
    detail::check_subspan(offset, count, size_);
    return {detail::Trusted{}, data_ + offset, count};
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class T>
using HostSpan = Span<T, Space::host>;
template <class T>
using DeviceSpan = Span<T, Space::device>;

/// Views foreign memory, or throws WrongMemoryKind with `name` in the message. An empty array may
/// have any pointer. Neither function allocates or synchronizes.
template <class T>
DeviceSpan<T> device_span(T* data, std::size_t size, std::string_view name = "the array") {
  void* address = detail::checked_address(Space::device, data, size, sizeof(T), alignof(T), name);
  return {detail::Trusted{}, static_cast<T*>(address), size};
}

template <class T>
HostSpan<T> host_span(T* data, std::size_t size, std::string_view name = "the array") {
  void* address = detail::checked_address(Space::host, data, size, sizeof(T), alignof(T), name);
  return {detail::Trusted{}, static_cast<T*>(address), size};
}

template <class T>
HostSpan<T> host_span(std::vector<T>& vector) {
  return {detail::Trusted{}, vector.data(), vector.size()};
}

template <class T>
HostSpan<const T> host_span(const std::vector<T>& vector) {
  return {detail::Trusted{}, vector.data(), vector.size()};
}

/// Copies in the order of `stream`, after checking the kind of both ends and that their lengths
/// agree. If either end is a HostSpan, the copy is complete on return.
template <class From, Space FromSpace, class To, Space ToSpace>
void copy(Span<From, FromSpace> from, Span<To, ToSpace> to, cudaStream_t stream = nullptr) {
  static_assert(std::is_same_v<std::remove_const_t<From>, To>,
                "copy needs a writable destination of the source's element type");
  static_assert(std::is_trivially_copyable_v<To>);
  detail::copy({FromSpace, from.data(), from.size()}, {ToSpace, to.data(), to.size()}, sizeof(To),
               stream);
}

}  // namespace warpcheck::kernels
