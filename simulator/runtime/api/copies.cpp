// Copies and memsets.
#include <cstring>

#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "runtime/copy_labels.hpp"
#include "runtime/entry.hpp"
#include "runtime/streams.hpp"
#include "runtime/work_queue.hpp"

namespace warpcheck::sim {
namespace {

/// The stream of an asynchronous call. The other form of each call has none.
using OnStream = std::optional<cudaStream_t>;

MemoryKind kind_at(Address address) {
  const auto allocation = address_space().find(address);
  return allocation ? allocation->kind : MemoryKind::pageable;
}

/// The program may reuse a pageable source as soon as the call returns.
void stage(CopyTask& copy) {
  const auto* const first = static_cast<const std::uint8_t*>(pointer_to(copy.from.first));
  copy.staging =
      std::make_shared<std::vector<std::uint8_t>>(first, first + copy.from.span(copy.extent));
  copy.from.first = address_of(copy.staging->data());
}

void submit_copy(CopyTask copy, OnStream handle) {
  Stream& stream = streams().stream(handle.value_or(nullptr));
  check(copy);
  if (copy.extent.empty()) return;
  const MemoryKind to = kind_at(copy.to.first);
  const MemoryKind from = kind_at(copy.from.first);
  // Even cudaMemcpy does not wait for a copy within the device, and even cudaMemcpyAsync waits for
  // one into pageable memory or within the host.
  const bool within_host = std::max(to, from) < MemoryKind::managed;
  // From pageable memory, cudaMemcpy waits for the work before it, but not for the data to arrive.
  const bool is_staged = from == MemoryKind::pageable && to == MemoryKind::device;
  const bool waits = handle
                         ? (to == MemoryKind::pageable || within_host) && !stream.capture
                         : !is_staged && (to != MemoryKind::device || from != MemoryKind::device);
  if (!handle && is_staged) streams().synchronize(stream);
  if (!waits && from == MemoryKind::pageable && !stream.capture &&
      !work_queue().is_done(streams().position(stream))) {
    stage(copy);
  }
  streams().submit(stream, {this_thread_state().call, std::move(copy)});
  if (waits) streams().synchronize(stream);
}

void submit_fill(const FillTask& fill, OnStream handle) {
  Stream& stream = streams().stream(handle.value_or(nullptr));
  check(fill);
  if (fill.extent.empty()) return;
  streams().submit(stream, {this_thread_state().call, fill});
  if (!handle && kind_at(fill.to.first) != MemoryKind::device) streams().synchronize(stream);
}

constexpr auto copy = [](void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction,
                         OnStream stream = {}) {
  submit_copy(linear_copy(to, from, bytes, direction), stream);
};

constexpr auto copy_peer = [](void* to, int to_device, const void* from, int from_device,
                              std::size_t bytes, OnStream stream = {}) {
  require(to_device == 0 && from_device == 0, cudaErrorInvalidDevice);
  copy(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
};

constexpr auto copy_2d = [](void* to, std::size_t to_pitch, const void* from,
                            std::size_t from_pitch, std::size_t width, std::size_t height,
                            cudaMemcpyKind direction, OnStream stream = {}) {
  submit_copy(
      {{address_of(to), to_pitch}, {address_of(from), from_pitch}, {width, height}, direction},
      stream);
};

constexpr auto copy_3d = [](const cudaMemcpy3DParms* given, OnStream stream = {}) {
  submit_copy(make_copy_task(given), stream);
};

constexpr auto copy_to_symbol = [](const void* symbol, const void* from, std::size_t bytes,
                                   std::size_t offset, cudaMemcpyKind direction,
                                   OnStream stream = {}) {
  submit_copy(linear_copy_to_symbol(symbol, from, bytes, offset, direction), stream);
};

constexpr auto copy_from_symbol = [](void* to, const void* symbol, std::size_t bytes,
                                     std::size_t offset, cudaMemcpyKind direction,
                                     OnStream stream = {}) {
  submit_copy(linear_copy_from_symbol(to, symbol, bytes, offset, direction), stream);
};

constexpr auto fill_2d = [](void* to, std::size_t pitch, int value, std::size_t width,
                            std::size_t height, OnStream stream = {}) {
  submit_fill({{address_of(to), pitch}, {width, height}, static_cast<std::uint32_t>(value)},
              stream);
};

constexpr auto fill = [](void* to, int value, std::size_t bytes, OnStream stream = {}) {
  fill_2d(to, bytes, value, bytes, 1, stream);
};

constexpr auto fill_3d = [](cudaPitchedPtr to, int value, cudaExtent extent, OnStream stream = {}) {
  submit_fill({{address_of(to.ptr), to.pitch, to.pitch * to.ysize},
               {extent.width, extent.height, extent.depth},
               static_cast<std::uint32_t>(value)},
              stream);
};

}  // namespace

CopyTask linear_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) {
  return {{address_of(to), bytes}, {address_of(from), bytes}, {bytes}, direction};
}

CopyTask linear_copy_to_symbol(const void* symbol, const void* from, std::size_t bytes,
                               std::size_t offset, cudaMemcpyKind direction) {
  require(direction != cudaMemcpyHostToHost && direction != cudaMemcpyDeviceToHost,
          cudaErrorInvalidMemcpyDirection);
  return linear_copy(pointer_to(find_variable(symbol).base + offset), from, bytes, direction);
}

CopyTask linear_copy_from_symbol(void* to, const void* symbol, std::size_t bytes,
                                 std::size_t offset, cudaMemcpyKind direction) {
  require(direction != cudaMemcpyHostToHost && direction != cudaMemcpyHostToDevice,
          cudaErrorInvalidMemcpyDirection);
  return linear_copy(to, pointer_to(find_variable(symbol).base + offset), bytes, direction);
}

CopyTask make_copy_task(const cudaMemcpy3DParms* copy) {
  const cudaMemcpy3DParms& given = out(copy);
  if (given.srcArray != nullptr || given.dstArray != nullptr) {
    cannot_run("the simulator lacks CUDA arrays");
  }
  const auto place = [](const cudaPitchedPtr& pointer, const cudaPos& at) {
    const std::uint64_t slice = pointer.pitch * pointer.ysize;
    return Pitched{address_of(pointer.ptr) + at.x + at.y * pointer.pitch + at.z * slice,
                   pointer.pitch, slice};
  };
  return {place(given.dstPtr, given.dstPos),
          place(given.srcPtr, given.srcPos),
          {given.extent.width, given.extent.height, given.extent.depth},
          given.kind};
}

void check(const CopyTask& copy) {
  require(static_cast<unsigned>(copy.direction) <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  if (copy.extent.empty()) return;
  require(copy.extent.height == 1 ||
              copy.extent.width <= std::min(copy.to.row_pitch, copy.from.row_pitch),
          cudaErrorInvalidPitchValue);
  require(check_copy(this_thread_state().call, copy.direction, copy.to.first,
                     copy.to.span(copy.extent), copy.from.first, copy.from.span(copy.extent)));
}

void check(const FillTask& fill) {
  if (fill.extent.empty()) return;
  require(fill.extent.height == 1 || fill.extent.width <= fill.to.row_pitch);
  require(check_transfer(this_thread_state().call, "",
                         {"devPtr", fill.to.first, fill.to.span(fill.extent), Label::device}));
}

Entries copy_entries() {
  return {
      WARPCHECK_CALL(cudaMemcpy, copy),
      WARPCHECK_CALL(cudaMemcpyAsync, copy),
      WARPCHECK_CALL(cudaMemcpyPeer, copy_peer),
      WARPCHECK_CALL(cudaMemcpyPeerAsync, copy_peer),
      WARPCHECK_CALL(cudaMemcpy2D, copy_2d),
      WARPCHECK_CALL(cudaMemcpy2DAsync, copy_2d),
      WARPCHECK_CALL(cudaMemcpy3D, copy_3d),
      WARPCHECK_CALL(cudaMemcpy3DAsync, copy_3d),
      WARPCHECK_CALL(cudaMemcpyToSymbol, copy_to_symbol),
      WARPCHECK_CALL(cudaMemcpyToSymbolAsync, copy_to_symbol),
      WARPCHECK_CALL(cudaMemcpyFromSymbol, copy_from_symbol),
      WARPCHECK_CALL(cudaMemcpyFromSymbolAsync, copy_from_symbol),
      WARPCHECK_CALL(cudaMemset, fill),
      WARPCHECK_CALL(cudaMemsetAsync, fill),
      WARPCHECK_CALL(cudaMemset2D, fill_2d),
      WARPCHECK_CALL(cudaMemset2DAsync, fill_2d),
      WARPCHECK_CALL(cudaMemset3D, fill_3d),
      WARPCHECK_CALL(cudaMemset3DAsync, fill_3d),
  };
}

}  // namespace warpcheck::sim
