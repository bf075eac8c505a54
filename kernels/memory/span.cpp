#include <warpcheck/kernels/span.hpp>

#include "memory/arguments.hpp"

namespace warpcheck::kernels {
namespace {

cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, pointer), "cudaPointerGetAttributes");
  return attributes;
}

MemoryKind kind_of(const cudaPointerAttributes& attributes) {
  switch (attributes.type) {
    case cudaMemoryTypeHost:
      return MemoryKind::pinned;
    case cudaMemoryTypeManaged:
      return MemoryKind::managed;
    case cudaMemoryTypeDevice:
      return MemoryKind::device;
    default:
      return MemoryKind::pageable;
  }
}

bool can_use(Space space, MemoryKind kind) {
  return kind != (space == Space::host ? MemoryKind::device : MemoryKind::pageable);
}

/// Throws unless `space` can use the kind of memory, at the first and the last byte.
cudaPointerAttributes checked_attributes(Space space, const void* data, std::size_t size,
                                         std::size_t element_bytes, std::size_t alignment,
                                         std::string_view name, std::string_view advice) {
  if (size > PTRDIFF_MAX / element_bytes) {
    throw InvalidArgument(sentence(name, " cannot have ", size, " elements"));
  }
  if (data == nullptr) {
    throw InvalidArgument(sentence(name, " is null, but must hold ", size, " elements"));
  }
  if (!is_aligned(data, alignment)) {
    throw InvalidArgument(sentence(name, " is not aligned to its ", alignment, "-byte elements"));
  }
  const cudaPointerAttributes first = attributes_of(data);
  const MemoryKind kind = kind_of(first);
  if (!can_use(space, kind)) {
    throw WrongMemoryKind(sentence(name, " is ", to_string(kind), " memory, but ",
                                   space == Space::host ? "host" : "device", " memory is needed",
                                   advice.empty() ? "" : "; ", advice));
  }
  if (!can_use(space, memory_kind(static_cast<const char*>(data) + size * element_bytes - 1))) {
    throw InvalidArgument(sentence(name, " is ", to_string(kind), " memory that ends before its ",
                                   size, " elements"));
  }
  return first;
}

/// Some systems map registered memory to another address on the device.
void* address_in(Space space, const void* data, const cudaPointerAttributes& attributes) {
  const bool mapped = space == Space::device && kind_of(attributes) == MemoryKind::pinned;
  return mapped ? attributes.devicePointer : const_cast<void*>(data);
}

/// Another GPU's memory has an address on this one only once peer access is enabled.
void require_current_gpu(const cudaPointerAttributes& attributes, std::string_view name) {
  int current = 0;
  check_cuda(cudaGetDevice(&current), "cudaGetDevice");
  if (attributes.device == current) return;
  int are_peers = 0;
  if (attributes.devicePointer != nullptr &&
      cudaDeviceCanAccessPeer(&are_peers, current, attributes.device) == cudaSuccess &&
      are_peers != 0)
    return;
  throw WrongMemoryKind(sentence(name, " is memory of GPU ", attributes.device,
                                 ", but the current GPU is ", current,
                                 "; call cudaSetDevice, or enable peer access"));
}

}  // namespace

MemoryKind memory_kind(const void* pointer) { return kind_of(attributes_of(pointer)); }

std::string_view to_string(MemoryKind kind) {
  constexpr std::string_view names[] = {"pageable", "pinned", "managed", "device"};
  return names[static_cast<int>(kind)];
}

void* detail::checked_address(Space space, const void* data, std::size_t size,
                              std::size_t element_bytes, std::size_t alignment,
                              std::string_view name, std::string_view advice) {
  if (size == 0) return nullptr;
  const cudaPointerAttributes attributes =
      checked_attributes(space, data, size, element_bytes, alignment, name, advice);
  if (kind_of(attributes) == MemoryKind::device) require_current_gpu(attributes, name);
  return address_in(space, data, attributes);
}

void detail::check_subspan(std::size_t offset, std::size_t count, std::size_t size) {
  if (offset > size || count > size - offset) {
    throw InvalidArgument(
        sentence(count, " elements from offset ", offset, " do not fit in a span of ", size));
  }
}

void detail::copy(CopyEnd from, CopyEnd to, std::size_t element_bytes, cudaStream_t stream) {
  if (from.size != to.size) {
    throw InvalidArgument(sentence("the copy's source has ", from.size,
                                   " elements, but its destination has ", to.size));
  }
  if (from.size == 0) return;
  // A view can outlive its memory, so its type alone is not trusted. A copy reaches any GPU.
  const auto address_of = [&](const CopyEnd& end, std::string_view name) {
    return address_in(
        end.space, end.data,
        checked_attributes(end.space, end.data, end.size, element_bytes, 1, name, {}));
  };
  const void* source = address_of(from, "the copy's source");
  void* destination = address_of(to, "the copy's destination");
  // The runtime may read pageable memory at once, ahead of a host function that is to write it.
  if (from.space == Space::host) check_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
  check_cuda(
      cudaMemcpyAsync(destination, source, from.size * element_bytes, cudaMemcpyDefault, stream),
      "cudaMemcpyAsync");
  if (from.space == Space::host || to.space == Space::host) {
    check_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
  }
}

}  // namespace warpcheck::kernels
