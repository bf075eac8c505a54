// The simulated card: an H100 in all but its name and the size of its memory.
#include <cstdio>
#include <cstring>
#include <map>

#include "checkers/transfers.hpp"
#include "interpreter/card.hpp"
#include "memory/address_space.hpp"
#include "report/settings.hpp"
#include "runtime/entry.hpp"
#include "runtime/streams.hpp"
#include "runtime/work_queue.hpp"

namespace warpcheck::sim {
namespace {

struct Attribute {
  cudaDeviceAttr attribute;
  int value;
};

/// All others are 0, which for a feature means that it is absent.
constexpr Attribute attributes[] = {
    {cudaDevAttrMaxThreadsPerBlock, 1024},
    {cudaDevAttrMaxBlockDimX, 1024},
    {cudaDevAttrMaxBlockDimY, 1024},
    {cudaDevAttrMaxBlockDimZ, 64},
    {cudaDevAttrMaxGridDimX, INT32_MAX},
    {cudaDevAttrMaxGridDimY, 65535},
    {cudaDevAttrMaxGridDimZ, 65535},
    {cudaDevAttrMaxSharedMemoryPerBlock, card::static_shared_bytes_per_block},
    {cudaDevAttrMaxSharedMemoryPerBlockOptin,
     card::shared_bytes_per_multiprocessor - card::reserved_shared_bytes},
    {cudaDevAttrMaxSharedMemoryPerMultiprocessor, card::shared_bytes_per_multiprocessor},
    {cudaDevAttrReservedSharedMemoryPerBlock, card::reserved_shared_bytes},
    {cudaDevAttrTotalConstantMemory, 65536},
    {cudaDevAttrWarpSize, warp_size},
    {cudaDevAttrMaxPitch, INT32_MAX},
    {cudaDevAttrMaxRegistersPerBlock, card::registers_per_multiprocessor},
    {cudaDevAttrMaxRegistersPerMultiprocessor, card::registers_per_multiprocessor},
    {cudaDevAttrMaxThreadsPerMultiProcessor, card::threads_per_multiprocessor},
    {cudaDevAttrMaxBlocksPerMultiprocessor, card::blocks_per_multiprocessor},
    {cudaDevAttrClockRate, 1980000},
    {cudaDevAttrMemoryClockRate, 2619000},
    {cudaDevAttrGlobalMemoryBusWidth, 5120},
    {cudaDevAttrL2CacheSize, 52428800},
    {cudaDevAttrTextureAlignment, 512},
    {cudaDevAttrTexturePitchAlignment, 32},
    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
    {cudaDevAttrAsyncEngineCount, 3},
    {cudaDevAttrGpuOverlap, 1},
    {cudaDevAttrCanMapHostMemory, 1},
    {cudaDevAttrConcurrentKernels, 1},
    {cudaDevAttrUnifiedAddressing, 1},
    {cudaDevAttrStreamPrioritiesSupported, 1},
    {cudaDevAttrGlobalL1CacheSupported, 1},
    {cudaDevAttrLocalL1CacheSupported, 1},
    {cudaDevAttrManagedMemory, 1},
    {cudaDevAttrConcurrentManagedAccess, 1},
    {cudaDevAttrComputePreemptionSupported, 1},
    {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
    {cudaDevAttrCooperativeLaunch, 1},
    {cudaDevAttrHostRegisterSupported, 1},
    {cudaDevAttrMemoryPoolsSupported, 1},
};

int value_of(cudaDeviceAttr attribute) {
  if (attribute == cudaDevAttrMultiProcessorCount) return static_cast<int>(card::multiprocessors());
  if (attribute == cudaDevAttrComputeCapabilityMajor)
    return static_cast<int>(card::architecture() / 10);
  if (attribute == cudaDevAttrComputeCapabilityMinor)
    return static_cast<int>(card::architecture() % 10);
  const auto* const found = std::ranges::find(attributes, attribute, &Attribute::attribute);
  return found != std::end(attributes) ? found->value : 0;
}

constexpr auto require_device = [](int device, auto...) {
  require(device == 0, cudaErrorInvalidDevice);
};

void get_attribute(int* value, cudaDeviceAttr attribute, int device) {
  require_device(device);
  require(attribute > 0 && attribute < cudaDevAttrMax);
  out(value) = value_of(attribute);
}

void get_properties(cudaDeviceProp* properties, int device) {
  require_device(device);
  cudaDeviceProp& p = out(properties) = {};
  std::snprintf(p.name, sizeof p.name, "warpcheck simulator");
  p.totalGlobalMem = settings().memory_limit;
  for (int axis = 0; axis < 3; ++axis) {
    p.maxThreadsDim[axis] = value_of(static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
    p.maxGridSize[axis] = value_of(static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
  }
  p.maxThreadsPerBlock = value_of(cudaDevAttrMaxThreadsPerBlock);
  p.sharedMemPerBlock = value_of(cudaDevAttrMaxSharedMemoryPerBlock);
  p.sharedMemPerBlockOptin = value_of(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  p.sharedMemPerMultiprocessor = value_of(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  p.reservedSharedMemPerBlock = value_of(cudaDevAttrReservedSharedMemoryPerBlock);
  p.totalConstMem = value_of(cudaDevAttrTotalConstantMemory);
  p.warpSize = value_of(cudaDevAttrWarpSize);
  p.memPitch = value_of(cudaDevAttrMaxPitch);
  p.regsPerBlock = p.regsPerMultiprocessor = value_of(cudaDevAttrMaxRegistersPerBlock);
  p.multiProcessorCount = value_of(cudaDevAttrMultiProcessorCount);
  p.maxThreadsPerMultiProcessor = value_of(cudaDevAttrMaxThreadsPerMultiProcessor);
  p.maxBlocksPerMultiProcessor = value_of(cudaDevAttrMaxBlocksPerMultiprocessor);
  p.major = value_of(cudaDevAttrComputeCapabilityMajor);
  p.minor = value_of(cudaDevAttrComputeCapabilityMinor);
  p.memoryBusWidth = value_of(cudaDevAttrGlobalMemoryBusWidth);
  p.l2CacheSize = value_of(cudaDevAttrL2CacheSize);
  p.textureAlignment = value_of(cudaDevAttrTextureAlignment);
  p.texturePitchAlignment = value_of(cudaDevAttrTexturePitchAlignment);
  p.asyncEngineCount = value_of(cudaDevAttrAsyncEngineCount);
  p.canMapHostMemory = p.concurrentKernels = p.unifiedAddressing = p.streamPrioritiesSupported = 1;
  p.globalL1CacheSupported = p.localL1CacheSupported = p.computePreemptionSupported = 1;
  p.managedMemory = p.concurrentManagedAccess = p.canUseHostPointerForRegisteredMem = 1;
  p.cooperativeLaunch = p.hostRegisterSupported = p.memoryPoolsSupported = 1;
#if CUDART_VERSION < 13000
  p.clockRate = value_of(cudaDevAttrClockRate);
  p.memoryClockRate = value_of(cudaDevAttrMemoryClockRate);
  p.deviceOverlap = 1;
#endif
}

template <auto value>
constexpr auto give = [](auto* result, auto...) { out(result) = value; };

void get_bus_id(char* id, int size, int device) {
  require_device(device);
  std::snprintf(&out(id), std::max(size, 0), "0000:00:00.0");
}

unsigned device_flags = cudaDeviceMapHost;
void set_flags(unsigned flags) {
  require((flags & ~cudaDeviceMask) == 0);
  device_flags = flags | cudaDeviceMapHost;
}
void get_flags(unsigned* flags) { out(flags) = device_flags; }

std::uint64_t& limit(cudaLimit which) {
  static auto* const others = new std::map<cudaLimit, std::uint64_t>{
      {cudaLimitStackSize, 1024}, {cudaLimitPrintfFifoSize, 1U << 20}};
  return which == cudaLimitMallocHeapSize ? work_queue().heap_limit : (*others)[which];
}

void set_limit(cudaLimit which, std::size_t value) {
  streams().forbid_during_capture();
  limit(which) = value;
}
void get_limit(std::size_t* value, cudaLimit which) { out(value) = limit(which); }

void set_cache(cudaFuncCache /*preference*/) { streams().forbid_during_capture(); }

void synchronize() {
  streams().forbid_during_any_capture();
  streams().synchronize_device();
}

void reset() {
  try {
    streams().synchronize_device();
  } catch (const Failure&) {
    work_queue().forget_failure();
  }
  if (sticky_error() == cudaSuccess) report_leaks("the program resets the device");
  sticky_error() = this_thread_state().last_error = cudaSuccess;
  address_space().free_all();
  reset_variables();
}

}  // namespace

Entries device_entries() {
  return {
      WARPCHECK_QUERY(cudaGetDeviceCount, give<1>),
      WARPCHECK_QUERY(cudaGetDevice, give<0>),
      WARPCHECK_QUERY(cudaChooseDevice, give<0>),
      WARPCHECK_QUERY(cudaDeviceCanAccessPeer, give<0>),
      WARPCHECK_QUERY(cudaDriverGetVersion, give<CUDART_VERSION>),
      WARPCHECK_QUERY(cudaRuntimeGetVersion, give<CUDART_VERSION>),
      WARPCHECK_QUERY(cudaSetDevice, require_device),
      WARPCHECK_QUERY(cudaInitDevice, require_device),
      WARPCHECK_QUERY(cudaDeviceGetAttribute, get_attribute),
      WARPCHECK_QUERY(cudaGetDeviceProperties, get_properties),
      WARPCHECK_QUERY(cudaDeviceGetPCIBusId, get_bus_id),
      WARPCHECK_QUERY(cudaSetDeviceFlags, set_flags),
      WARPCHECK_QUERY(cudaGetDeviceFlags, get_flags),
      WARPCHECK_QUERY(cudaDeviceReset, reset),
      WARPCHECK_CALL(cudaDeviceSynchronize, synchronize),
      WARPCHECK_CALL(cudaDeviceSetLimit, set_limit),
      WARPCHECK_CALL(cudaDeviceGetLimit, get_limit),
      WARPCHECK_CALL(cudaDeviceGetCacheConfig, give<cudaFuncCachePreferNone>),
      WARPCHECK_CALL(cudaDeviceSetCacheConfig, set_cache),
      WARPCHECK_CALL(cudaDeviceGetSharedMemConfig, give<cudaSharedMemBankSizeFourByte>),
      WARPCHECK_CALL(cudaDeviceSetSharedMemConfig, no_effect),
      WARPCHECK_CALL(cudaCtxResetPersistingL2Cache, no_effect),
      StandIn<"cudaProfilerStart", cudaError_t(), no_effect, Sticky::ignored>::entry(),
      StandIn<"cudaProfilerStop", cudaError_t(), no_effect, Sticky::ignored>::entry(),
      undeclared_entry<"cudaThreadSynchronize", synchronize>(),
  };
}

}  // namespace warpcheck::sim
