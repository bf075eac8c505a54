// The driver's devices and contexts. All contexts share the one card, and its streams.
#include <atomic>
#include <cstdio>
#include <map>
#include <utility>

#include "memory/address_space.hpp"
#include "report/settings.hpp"
#include "runtime/driver/driver.hpp"

namespace warpcheck::sim {
namespace {

auto* const primary = static_cast<CUcontext>(pointer_to(1));

struct Contexts {
  std::map<CUcontext, std::vector<std::weak_ptr<Allocation>>> live{{primary, {}}};
  Address last = address_of(primary);
  int primary_references = 0;
};

Contexts& contexts() {
  static auto* const all = new Contexts;
  return *all;
}

std::atomic<bool> initialized = false;

/// Never destroyed, as programs call the driver while they exit.
std::vector<CUcontext>& stack() {
  thread_local auto* const own = new std::vector<CUcontext>;
  // The runtime makes the primary context current on a thread that has none.
  if (std::exchange(this_thread_state().used_runtime, false) && own->empty())
    own->push_back(primary);
  return *own;
}

bool is_live(CUcontext context) {
  const std::lock_guard lock(runtime_mutex());
  return contexts().live.contains(context);
}

void initialize(unsigned flags) {
  require(flags == 0);
  initialized = true;
}

void require_device(CUdevice device) { require(device == 0, CUDA_ERROR_INVALID_DEVICE); }

void get_device(CUdevice* device, int ordinal) {
  require_device(ordinal);
  out(device) = 0;
}

void get_name(char* name, int size, CUdevice device) {
  cudaDeviceProp properties;
  require_success(cudaGetDeviceProperties(&properties, device));
  std::snprintf(&out(name), std::max(size, 0), "%s", properties.name);
}

void get_uuid(CUuuid* uuid, CUdevice device) {
  require_device(device);
  out(uuid) = {};
}

void get_total_memory(std::size_t* bytes, CUdevice device) {
  require_device(device);
  out(bytes) = settings().memory_limit;
}

cudaError_t get_capability(int* major, int* minor, CUdevice device) {
  require_success(cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device));
  return cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device);
}

void free_memory_of(CUcontext context) {
  cudaDeviceSynchronize();
  const std::lock_guard lock(runtime_mutex());
  for (const auto& owned : std::exchange(contexts().live.at(context), {})) {
    const auto allocation = owned.lock();
    if (allocation && !allocation->freed) address_space().free(allocation);
  }
}

void retain_primary(CUcontext* context, CUdevice device) {
  require_device(device);
  const std::lock_guard lock(runtime_mutex());
  out(context) = primary;
  ++contexts().primary_references;
}

void release_primary(CUdevice device) {
  require_device(device);
  std::unique_lock lock(runtime_mutex());
  require(contexts().primary_references > 0, CUDA_ERROR_INVALID_CONTEXT);
  if (--contexts().primary_references > 0 || runtime_was_used()) return;
  lock.unlock();
  free_memory_of(primary);
}

cudaError_t reset_primary(CUdevice device) {
  require_device(device);
  free_memory_of(primary);
  return cudaDeviceReset();
}

void get_primary_state(CUdevice device, unsigned* flags, int* active) {
  require_device(device);
  const std::lock_guard lock(runtime_mutex());
  out(flags) = 0;
  out(active) = contexts().primary_references > 0 || runtime_was_used() ? 1 : 0;
}

void set_primary_flags(CUdevice device, unsigned /*flags*/) { require_device(device); }

void create(CUcontext* context, unsigned /*flags*/, CUdevice device) {
  require_device(device);
  const std::lock_guard lock(runtime_mutex());
  out(context) = static_cast<CUcontext>(pointer_to(++contexts().last));
  contexts().live[*context];
  stack().push_back(*context);
}

void create_with(CUcontext* context, void* /*parameters*/, unsigned flags, CUdevice device) {
  create(context, flags, device);
}

void destroy(CUcontext context) {
  require(context != nullptr);
  require(context != primary && is_live(context), CUDA_ERROR_INVALID_CONTEXT);
  free_memory_of(context);
  const std::lock_guard lock(runtime_mutex());
  contexts().live.erase(context);
  if (current_context() == context) stack().pop_back();
}

void push(CUcontext context) {
  require(context != nullptr);
  require(is_live(context), CUDA_ERROR_INVALID_CONTEXT);
  stack().push_back(context);
}

void pop(CUcontext* context) {
  require(!stack().empty(), CUDA_ERROR_INVALID_CONTEXT);
  if (context != nullptr) *context = stack().back();
  stack().pop_back();
}

void set_current(CUcontext context) {
  require(context == nullptr || is_live(context), CUDA_ERROR_INVALID_CONTEXT);
  if (!stack().empty()) stack().pop_back();
  if (context != nullptr) stack().push_back(context);
}

void get_current(CUcontext* context) { out(context) = current_context(); }

void require_given_or_current(CUcontext context) {
  if (context == nullptr) return require(Needs::context);
  require(is_live(context), CUDA_ERROR_INVALID_CONTEXT);
}

void get_device_of(CUdevice* device, CUcontext context) {
  require_given_or_current(context);
  out(device) = 0;
}

void get_current_device(CUdevice* device) { out(device) = 0; }

cudaError_t synchronize(CUcontext context) {
  require_given_or_current(context);
  return cudaDeviceSynchronize();
}

void get_api_version(CUcontext context, unsigned* version) {
  require_given_or_current(context);
  out(version) = 3020;
}

}  // namespace

CUcontext current_context() { return stack().empty() ? nullptr : stack().back(); }

void own_by_context(const void* memory) {
  const std::lock_guard lock(runtime_mutex());
  auto& owned = contexts().live.at(current_context());
  if (std::has_single_bit(owned.size())) {
    std::erase_if(owned, [](const auto& allocation) { return allocation.expired(); });
  }
  owned.push_back(address_space().find(address_of(memory)));
}

void require(Needs needs) {
  if (needs == Needs::nothing) return;
  require(initialized || runtime_was_used(), CUDA_ERROR_NOT_INITIALIZED);
  if (needs == Needs::initialization) return;
  require(current_context() != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  require(is_live(current_context()), CUDA_ERROR_CONTEXT_IS_DESTROYED);
}

Entries context_entries() {
  return {
      WARPCHECK_DRIVER(cuInit, nothing, initialize),
      WARPCHECK_DRIVER(cuDriverGetVersion, nothing, cudaDriverGetVersion),
      WARPCHECK_DRIVER(cuDeviceGet, initialization, get_device),
      WARPCHECK_DRIVER(cuDeviceGetCount, initialization, cudaGetDeviceCount),
      WARPCHECK_DRIVER(cuDeviceGetName, initialization, get_name),
      WARPCHECK_DRIVER(cuDeviceGetUuid, initialization, get_uuid),
      WARPCHECK_DRIVER(cuDeviceTotalMem, initialization, get_total_memory),
      WARPCHECK_DRIVER(cuDeviceGetAttribute, initialization, same_as<cudaDeviceGetAttribute>),
      WARPCHECK_DRIVER(cuDeviceGetPCIBusId, initialization, cudaDeviceGetPCIBusId),
      WARPCHECK_DRIVER(cuDeviceCanAccessPeer, initialization, cudaDeviceCanAccessPeer),
      WARPCHECK_DRIVER(cuDeviceComputeCapability, initialization, get_capability),
      WARPCHECK_DRIVER(cuDevicePrimaryCtxRetain, initialization, retain_primary),
      WARPCHECK_DRIVER(cuDevicePrimaryCtxRelease, initialization, release_primary),
      WARPCHECK_DRIVER(cuDevicePrimaryCtxReset, initialization, reset_primary),
      WARPCHECK_DRIVER(cuDevicePrimaryCtxGetState, initialization, get_primary_state),
      WARPCHECK_DRIVER(cuDevicePrimaryCtxSetFlags, initialization, set_primary_flags),
      versioned_entry<"cuCtxCreate_v2", Needs::initialization, create>(),
      versioned_entry<"cuCtxCreate_v4", Needs::initialization, create_with>(),
      WARPCHECK_DRIVER(cuCtxDestroy, initialization, destroy),
      WARPCHECK_DRIVER(cuCtxPushCurrent, initialization, push),
      WARPCHECK_DRIVER(cuCtxPopCurrent, initialization, pop),
      WARPCHECK_DRIVER(cuCtxSetCurrent, initialization, set_current),
      WARPCHECK_DRIVER(cuCtxGetCurrent, initialization, get_current),
      WARPCHECK_DRIVER(cuCtxGetApiVersion, initialization, get_api_version),
      WARPCHECK_DRIVER(cuCtxGetDevice, context, get_current_device),
      versioned_entry<"cuCtxGetDevice_v2", Needs::initialization, get_device_of>(),
      WARPCHECK_DRIVER(cuCtxSynchronize, context, cudaDeviceSynchronize),
      versioned_entry<"cuCtxSynchronize_v2", Needs::initialization, synchronize>(),
      WARPCHECK_DRIVER(cuCtxGetFlags, context, cudaGetDeviceFlags),
      WARPCHECK_DRIVER(cuCtxGetLimit, context, same_as<cudaDeviceGetLimit>),
      WARPCHECK_DRIVER(cuCtxSetLimit, context, same_as<cudaDeviceSetLimit>),
      WARPCHECK_DRIVER(cuCtxSetCacheConfig, context, same_as<cudaDeviceSetCacheConfig>),
      WARPCHECK_DRIVER(cuCtxGetStreamPriorityRange, context, cudaDeviceGetStreamPriorityRange),
  };
}

}  // namespace warpcheck::sim
