// The driver's allocations, copies and memsets.
#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/text.hpp"
#include "runtime/driver/driver.hpp"
#include "runtime/streams.hpp"

namespace warpcheck::sim {
namespace {

template <auto function>
constexpr auto allocate = [](auto* pointer, std::size_t bytes, auto... flags) {
  require(bytes != 0);
  require_success(same_as<function>(pointer, bytes, flags...));
  own_by_context(Translated{*pointer});
};

void allocate_pitched(CUdeviceptr* pointer, std::size_t* pitch, std::size_t width,
                      std::size_t height, unsigned /*element_bytes*/) {
  require_success(same_as<cudaMallocPitch>(pointer, pitch, width, height));
  own_by_context(pointer_to(*pointer));
}

template <cudaMemcpyKind direction>
constexpr auto copy = [](auto to, auto from, std::size_t bytes, auto... stream) {
  if constexpr (sizeof...(stream) == 0) {
    return same_as<cudaMemcpy>(to, from, bytes, direction);
  } else {
    return same_as<cudaMemcpyAsync>(to, from, bytes, direction, stream...);
  }
};

constexpr auto copy_2d = [](const CUDA_MEMCPY2D* given, auto... stream) {
  const CUDA_MEMCPY2D& c = out(given);
  if (c.srcMemoryType == CU_MEMORYTYPE_ARRAY || c.dstMemoryType == CU_MEMORYTYPE_ARRAY) {
    cannot_run("the simulator lacks CUDA arrays");
  }
  const Address to = (c.dstMemoryType == CU_MEMORYTYPE_HOST ? address_of(c.dstHost) : c.dstDevice) +
                     c.dstY * c.dstPitch + c.dstXInBytes;
  const Address from =
      (c.srcMemoryType == CU_MEMORYTYPE_HOST ? address_of(c.srcHost) : c.srcDevice) +
      c.srcY * c.srcPitch + c.srcXInBytes;
  if constexpr (sizeof...(stream) == 0) {
    return same_as<cudaMemcpy2D>(to, c.dstPitch, from, c.srcPitch, c.WidthInBytes, c.Height,
                                 cudaMemcpyDefault);
  } else {
    return same_as<cudaMemcpy2DAsync>(to, c.dstPitch, from, c.srcPitch, c.WidthInBytes, c.Height,
                                      cudaMemcpyDefault, stream...);
  }
};

constexpr auto fill = [](CUdeviceptr to, auto value, std::size_t count, CUstream stream = nullptr) {
  require(to % sizeof value == 0);
  return inside_runtime([&] {
    const std::uint64_t bytes = count * sizeof value;
    const FillTask task{{to, bytes}, {bytes}, value, sizeof value};
    check(task);
    streams().submit(streams().stream(stream), {this_thread_state().call, task});
  });
};

Allocation* live_allocation(CUdeviceptr pointer) {
  const auto allocation = address_space().find(pointer);
  return allocation && !allocation->freed ? allocation.get() : nullptr;
}

cudaError_t get_range(CUdeviceptr* base, std::size_t* bytes, CUdeviceptr pointer) {
  return inside_runtime([&] {
    const Allocation* const allocation = live_allocation(pointer);
    require(allocation != nullptr, CUDA_ERROR_NOT_FOUND);
    if (base != nullptr) *base = allocation->base;
    if (bytes != nullptr) *bytes = allocation->size;
  });
}

cudaError_t get_attribute(void* data, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return inside_runtime([&] {
    const Allocation& allocation = out(live_allocation(pointer));
    const auto give = [&](auto value) { out(static_cast<decltype(value)*>(data)) = value; };
    const bool is_managed = allocation.kind == MemoryKind::managed;
    const bool is_device = allocation.kind == MemoryKind::device;
    switch (attribute) {
      case CU_POINTER_ATTRIBUTE_CONTEXT:
        return give(current_context());
      case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return give(is_device || is_managed ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
      case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        require(!is_device);
        return give(pointer);
      case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return give(pointer);
      case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return give(unsigned{is_managed});
      case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return give(0);
      case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return give(allocation.base);
      case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        return give(allocation.size);
      default:
        cannot_run(text("the simulator lacks pointer attribute ", static_cast<int>(attribute)));
    }
  });
}

}  // namespace

Entries driver_memory_entries() {
  return {
      WARPCHECK_DRIVER(cuMemAlloc, context, allocate<cudaMalloc>),
      WARPCHECK_DRIVER(cuMemAllocManaged, context, allocate<cudaMallocManaged>),
      WARPCHECK_DRIVER(cuMemAllocHost, context, allocate<cudaMallocHost>),
      WARPCHECK_DRIVER(cuMemHostAlloc, context, allocate<cudaHostAlloc>),
      WARPCHECK_DRIVER(cuMemAllocPitch, context, allocate_pitched),
      WARPCHECK_DRIVER(cuMemAllocAsync, context, same_as<cudaMallocAsync>),
      WARPCHECK_DRIVER(cuMemFree, initialization, same_as<cudaFree>),
      WARPCHECK_DRIVER(cuMemFreeHost, initialization, cudaFreeHost),
      WARPCHECK_DRIVER(cuMemFreeAsync, context, same_as<cudaFreeAsync>),
      WARPCHECK_DRIVER(cuMemHostRegister, context, cudaHostRegister),
      WARPCHECK_DRIVER(cuMemHostUnregister, context, cudaHostUnregister),
      WARPCHECK_DRIVER(cuMemHostGetDevicePointer, context, same_as<cudaHostGetDevicePointer>),
      WARPCHECK_DRIVER(cuMemHostGetFlags, context, cudaHostGetFlags),
      WARPCHECK_DRIVER(cuMemGetInfo, context, cudaMemGetInfo),
      WARPCHECK_DRIVER(cuMemGetAddressRange, context, get_range),
      WARPCHECK_DRIVER(cuPointerGetAttribute, initialization, get_attribute),
      WARPCHECK_DRIVER(cuMemcpy, context, copy<cudaMemcpyDefault>),
      WARPCHECK_DRIVER(cuMemcpyAsync, context, copy<cudaMemcpyDefault>),
      WARPCHECK_DRIVER(cuMemcpyHtoD, context, copy<cudaMemcpyHostToDevice>),
      WARPCHECK_DRIVER(cuMemcpyHtoDAsync, context, copy<cudaMemcpyHostToDevice>),
      WARPCHECK_DRIVER(cuMemcpyDtoH, context, copy<cudaMemcpyDeviceToHost>),
      WARPCHECK_DRIVER(cuMemcpyDtoHAsync, context, copy<cudaMemcpyDeviceToHost>),
      WARPCHECK_DRIVER(cuMemcpyDtoD, context, copy<cudaMemcpyDeviceToDevice>),
      WARPCHECK_DRIVER(cuMemcpyDtoDAsync, context, copy<cudaMemcpyDeviceToDevice>),
      WARPCHECK_DRIVER(cuMemcpy2D, context, copy_2d),
      WARPCHECK_DRIVER(cuMemcpy2DUnaligned, context, copy_2d),
      WARPCHECK_DRIVER(cuMemcpy2DAsync, context, copy_2d),
      WARPCHECK_DRIVER(cuMemsetD8, context, fill),
      WARPCHECK_DRIVER(cuMemsetD8Async, context, fill),
      WARPCHECK_DRIVER(cuMemsetD16, context, fill),
      WARPCHECK_DRIVER(cuMemsetD16Async, context, fill),
      WARPCHECK_DRIVER(cuMemsetD32, context, fill),
      WARPCHECK_DRIVER(cuMemsetD32Async, context, fill),
  };
}

}  // namespace warpcheck::sim
