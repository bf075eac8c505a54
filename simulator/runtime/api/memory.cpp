// Allocating, freeing and asking about memory.
#include <map>

#include "checkers/transfers.hpp"
#include "memory/address_space.hpp"
#include "report/settings.hpp"
#include "runtime/entry.hpp"
#include "runtime/streams.hpp"
#include "runtime/work_queue.hpp"

namespace warpcheck::sim {
namespace {

AddressSpace::Handle allocate(void** pointer, std::size_t bytes, MemoryKind kind, unsigned flags) {
  out(pointer) = nullptr;
  if (bytes == 0) return nullptr;
  auto allocation = address_space().allocate(kind, bytes, this_thread_state().call);
  require(allocation != nullptr, cudaErrorMemoryAllocation);
  allocation->flags = flags;
  *pointer = pointer_to(allocation->base);
  return allocation;
}

template <MemoryKind kind>
constexpr auto allocate_now = [](void** pointer, std::size_t bytes, unsigned flags = 0) {
  constexpr unsigned host_flags =
      cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  require(kind == MemoryKind::managed ? flags == cudaMemAttachGlobal || flags == cudaMemAttachHost
                                      : (flags & ~host_flags) == 0);
  streams().forbid_during_capture();
  allocate(pointer, bytes, kind, flags);
};

void allocate_pitched(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  std::size_t bytes = 0;
  out(pitch) = (width + 511) / 512 * 512;
  require(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &bytes),
          cudaErrorMemoryAllocation);
  allocate_now<MemoryKind::device>(pointer, bytes);
}

void allocate_3d(cudaPitchedPtr* pointer, cudaExtent extent) {
  out(pointer) = {nullptr, 0, extent.width, extent.height};
  allocate_pitched(&pointer->ptr, &pointer->pitch, extent.width, extent.height * extent.depth);
}

void allocate_in_stream(void** pointer, std::size_t bytes, cudaStream_t handle) {
  Stream& stream = streams().stream(handle);
  if (!stream.capture) streams().forbid_during_capture();
  Task task = make_allocation_task(pointer, bytes, stream.capture ? Pool::graph : Pool::stream);
  if (bytes != 0) streams().submit(stream, std::move(task));
}

void allocate_from_pool(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                        cudaStream_t stream) {
  require(pool != nullptr);
  allocate_in_stream(pointer, bytes, stream);
}

template <MemoryKind kind, MemoryKind or_kind = kind>
void free_now(void* pointer) {
  streams().forbid_during_capture();
  if (pointer == nullptr) return;
  const char* const call = this_thread_state().call;
  const auto allocation = address_space().find(address_of(pointer));
  const bool waits = !allocation || allocation->pool == Pool::none;
  if (waits) streams().synchronize_device();
  require(
      check_free(call, address_of(pointer), kind, or_kind),
      kind == MemoryKind::registered ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue);
  waits ? address_space().free(allocation) : work_queue().free_at_once(call, allocation);
}

void free_in_stream(void* pointer, cudaStream_t handle) {
  Stream& stream = streams().stream(handle);
  if (pointer == nullptr) return;
  if (stream.capture) return streams().submit(stream, make_free_node_task(pointer));
  const char* const call = this_thread_state().call;
  streams().forbid_during_capture();
  const auto allocation = address_space().find(address_of(pointer));
  require(check_free(call, address_of(pointer), MemoryKind::device, MemoryKind::device),
          allocation && allocation->kind == MemoryKind::managed ? cudaErrorNotSupported
                                                                : cudaErrorInvalidValue);
  streams().submit(stream, {call, FreeTask{allocation}});
}

void register_host(void* pointer, std::size_t bytes, unsigned flags) {
  streams().forbid_during_capture();
  require(pointer != nullptr && bytes != 0 && flags < 2 * cudaHostRegisterReadOnly &&
          !address_space().is_device_address(address_of(pointer)));
  require(!address_space().overlaps_live(address_of(pointer), bytes),
          cudaErrorHostMemoryAlreadyRegistered);
  address_space()
      .adopt(MemoryKind::registered, address_of(pointer), bytes, "cudaHostRegister")
      ->flags = flags;
}

const Allocation& find_host_memory(const void* pointer) {
  const auto allocation = address_space().find(address_of(pointer));
  require(allocation && !allocation->freed && allocation->kind != MemoryKind::device);
  return *allocation;
}

void get_device_pointer(void** device_pointer, void* host_pointer, unsigned flags) {
  require(flags == 0);
  find_host_memory(host_pointer);
  out(device_pointer) = host_pointer;
}

void get_host_flags(unsigned* flags, void* pointer) {
  out(flags) = find_host_memory(pointer).flags | cudaHostAllocMapped;
}

void get_attributes(cudaPointerAttributes* attributes, const void* pointer) {
  const auto allocation = address_space().find(address_of(pointer));
  const MemoryKind kind =
      allocation && !allocation->freed ? allocation->kind : MemoryKind::pageable;
  constexpr cudaMemoryType types[] = {cudaMemoryTypeUnregistered, cudaMemoryTypeHost,
                                      cudaMemoryTypeHost, cudaMemoryTypeManaged,
                                      cudaMemoryTypeDevice};
  void* const same = const_cast<void*>(pointer);
  out(attributes) = {.type = types[static_cast<int>(kind)],
                     .device = kind == MemoryKind::pageable ? cudaInvalidDeviceId : 0,
                     .devicePointer = kind == MemoryKind::pageable ? nullptr : same,
                     .hostPointer = kind == MemoryKind::device ? nullptr : same};
}

void get_usage(std::size_t* free, std::size_t* total) {
  if (total != nullptr) *total = settings().memory_limit;
  if (free != nullptr) *free = settings().memory_limit - address_space().used_bytes();
}

void require_managed(const void* pointer, std::size_t bytes) {
  const auto allocation = address_space().find(address_of(pointer));
  require(allocation && allocation->kind == MemoryKind::managed);
  require(check_transfer(this_thread_state().call, "",
                         {"devPtr", address_of(pointer), bytes, Label::none}));
}

constexpr auto advise = [](const void* pointer, std::size_t bytes, auto...) {
  streams().forbid_during_capture();
  require_managed(pointer, bytes);
};

constexpr auto prefetch = [](const void* pointer, std::size_t bytes, auto... rest) {
  streams().stream(std::get<cudaStream_t>(std::tuple(rest...))).uncaptured();
  require_managed(pointer, bytes);
};

void attach(cudaStream_t stream, void* pointer, std::size_t bytes, unsigned /*flags*/) {
  streams().stream(stream).uncaptured();
  require_managed(pointer, bytes);
}

// Pools are all one here: memory is never kept for reuse. They only remember their attributes.
std::map<std::pair<cudaMemPool_t, cudaMemPoolAttr>, std::uint64_t>& pool_attributes() {
  static auto* const all = new std::map<std::pair<cudaMemPool_t, cudaMemPoolAttr>, std::uint64_t>;
  return *all;
}

std::size_t attribute_bytes(cudaMemPoolAttr attribute) {
  return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(std::uint64_t);
}

void get_default_pool(cudaMemPool_t* pool, int device) {
  require(device == 0, cudaErrorInvalidDevice);
  out(pool) = static_cast<cudaMemPool_t>(pointer_to(1));
}

void create_pool(cudaMemPool_t* pool, const cudaMemPoolProps* /*properties*/) {
  static Address pools = 1;
  out(pool) = static_cast<cudaMemPool_t>(pointer_to(++pools));
}

void set_pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  require(value != nullptr);
  std::copy_n(static_cast<char*>(value), attribute_bytes(attribute),
              reinterpret_cast<char*>(&pool_attributes()[{pool, attribute}]));
}

void get_pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  require(value != nullptr);
  std::copy_n(reinterpret_cast<char*>(&pool_attributes()[{pool, attribute}]),
              attribute_bytes(attribute), static_cast<char*>(value));
}

void get_symbol_address(void** pointer, const void* symbol) {
  out(pointer) = pointer_to(find_variable(symbol).base);
}

void get_symbol_size(std::size_t* size, const void* symbol) {
  out(size) = find_variable(symbol).size;
}

}  // namespace

Task make_allocation_task(void** pointer, std::size_t bytes, Pool pool) {
  auto allocation = allocate(pointer, bytes, MemoryKind::device, 0);
  if (!allocation) return {};
  allocation->pool = pool;
  return {this_thread_state().call, AllocateTask{std::move(allocation)}};
}

// Whether the memory is allocated matters only when the graph runs.
Task make_free_node_task(void* pointer) {
  auto allocation = address_space().find(address_of(pointer));
  require(allocation && allocation->base == address_of(pointer) && allocation->pool == Pool::graph);
  return {this_thread_state().call, FreeTask{std::move(allocation)}};
}

Entries memory_entries() {
  using enum MemoryKind;
  return {
      WARPCHECK_CALL(cudaMalloc, allocate_now<device>),
      WARPCHECK_CALL(cudaMallocManaged, allocate_now<managed>),
      WARPCHECK_CALL(cudaMallocHost, allocate_now<pinned>),
      WARPCHECK_CALL(cudaHostAlloc, allocate_now<pinned>),
      WARPCHECK_CALL(cudaMallocPitch, allocate_pitched),
      WARPCHECK_CALL(cudaMalloc3D, allocate_3d),
      WARPCHECK_CALL(cudaMallocAsync, allocate_in_stream),
      WARPCHECK_CALL(cudaMallocFromPoolAsync, allocate_from_pool),
      WARPCHECK_CALL(cudaFree, free_now<device, managed>),
      WARPCHECK_CALL(cudaFreeHost, free_now<pinned>),
      WARPCHECK_CALL(cudaFreeAsync, free_in_stream),
      WARPCHECK_CALL(cudaHostRegister, register_host),
      WARPCHECK_CALL(cudaHostUnregister, free_now<registered>),
      WARPCHECK_CALL(cudaHostGetDevicePointer, get_device_pointer),
      WARPCHECK_CALL(cudaHostGetFlags, get_host_flags),
      WARPCHECK_QUERY(cudaPointerGetAttributes, get_attributes),
      WARPCHECK_CALL(cudaMemGetInfo, get_usage),
      WARPCHECK_CALL(cudaMemAdvise, advise),
      WARPCHECK_CALL(cudaMemPrefetchAsync, prefetch),
      WARPCHECK_CALL(cudaStreamAttachMemAsync, attach),
      WARPCHECK_CALL(cudaDeviceGetDefaultMemPool, get_default_pool),
      WARPCHECK_CALL(cudaDeviceGetMemPool, get_default_pool),
      WARPCHECK_CALL(cudaDeviceSetMemPool, no_effect),
      WARPCHECK_CALL(cudaMemPoolCreate, create_pool),
      WARPCHECK_CALL(cudaMemPoolDestroy, no_effect),
      WARPCHECK_CALL(cudaMemPoolTrimTo, no_effect),
      WARPCHECK_CALL(cudaMemPoolSetAccess, no_effect),
      WARPCHECK_CALL(cudaMemPoolSetAttribute, set_pool_attribute),
      WARPCHECK_CALL(cudaMemPoolGetAttribute, get_pool_attribute),
      WARPCHECK_CALL(cudaGetSymbolAddress, get_symbol_address),
      WARPCHECK_CALL(cudaGetSymbolSize, get_symbol_size),
  };
}

}  // namespace warpcheck::sim
