// What a stream or a graph can be given to do, as plain values.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <variant>

#include "interpreter/launch.hpp"
#include "runtime/registry.hpp"

namespace warpcheck::sim {

/// `width` is in bytes.
struct Extent {
  std::uint64_t width = 0;
  std::uint64_t height = 1;
  std::uint64_t depth = 1;

  bool empty() const { return width == 0 || height == 0 || depth == 0; }
};

struct Pitched {
  Address first = 0;
  std::uint64_t row_pitch = 0;
  std::uint64_t slice_pitch = 0;

  /// From the first byte to the last.
  std::uint64_t span(const Extent& extent) const {
    return (extent.depth - 1) * slice_pitch + (extent.height - 1) * row_pitch + extent.width;
  }
};

struct CopyTask {
  Pitched to;
  Pitched from;
  Extent extent;
  cudaMemcpyKind direction = cudaMemcpyDefault;
  /// Holds `from` when that was pageable memory and the copy has to wait.
  std::shared_ptr<std::vector<std::uint8_t>> staging;
};

struct FillTask {
  Pitched to;
  Extent extent;
  std::uint32_t value = 0;
  unsigned element_bytes = 1;
};

struct KernelTask {
  std::shared_ptr<RegisteredKernel> kernel;
  LaunchShape shape;
  std::vector<std::uint8_t> parameters;
};

struct HostTask {
  std::function<void(cudaError_t status)> function;
  /// A stream's callback is told of a kernel's fault. Any other host function is not run then.
  bool runs_after_fault = false;
};

struct AllocateTask {
  std::shared_ptr<Allocation> allocation;
};

struct FreeTask {
  std::shared_ptr<Allocation> allocation;
};

struct Task {
  /// The call that made it.
  const char* call = "";
  std::variant<std::monostate, CopyTask, FillTask, KernelTask, HostTask, AllocateTask, FreeTask>
      what;
  /// That of a model, if it made the task.
  std::shared_ptr<LibraryCall> library_call;
};

/// Does a task that is neither a kernel nor a host function.
std::vector<Footprint> perform(const Task& task);

// These report what is wrong with the arguments, and throw `Failure` where the real runtime fails.
void check(const CopyTask& copy);
void check(const FillTask& fill);
KernelTask make_kernel_task(const void* function, dim3 grid, dim3 block, void** arguments,
                            std::size_t shared_bytes, bool cooperative);
CopyTask linear_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction);
CopyTask linear_copy_to_symbol(const void* symbol, const void* from, std::size_t bytes,
                               std::size_t offset, cudaMemcpyKind direction);
CopyTask linear_copy_from_symbol(void* to, const void* symbol, std::size_t bytes,
                                 std::size_t offset, cudaMemcpyKind direction);
CopyTask make_copy_task(const cudaMemcpy3DParms* copy);
/// Sets the pointer at once. For no bytes, that is null and the task does nothing.
Task make_allocation_task(void** pointer, std::size_t bytes, Pool pool);
/// For a graph, which may free only what a graph allocates.
Task make_free_node_task(void* pointer);

}  // namespace warpcheck::sim
