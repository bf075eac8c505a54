// Launching kernels, and asking about them.
#include <cstring>

#include "interpreter/card.hpp"
#include "report/findings.hpp"
#include "report/text.hpp"
#include "runtime/entry.hpp"
#include "runtime/streams.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::uint64_t most_threads = 1024;
constexpr std::uint64_t default_shared_bytes = card::static_shared_bytes_per_block;
constexpr std::uint64_t most_shared_bytes =
    card::shared_bytes_per_multiprocessor - card::reserved_shared_bytes;
constexpr cudaError_t bad_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};

/// The arguments of a launch may themselves launch, so configurations nest.
thread_local std::array<Configuration, 16> configurations;
thread_local std::size_t configuration_count = 0;
/// Set when `<<<>>>` is about to launch, since it drops the status.
thread_local bool drops_status = false;
/// Why the thread's last launch was refused, for the message.
thread_local std::array<char, 160> refusal;

unsigned push_configuration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  if (configuration_count == configurations.size()) cannot_run("kernel launches nest too deeply");
  configurations[configuration_count++] = {grid, block, shared_bytes, stream};
  return 0;
}

cudaError_t pop_configuration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                              cudaStream_t* stream) {
  if (configuration_count == 0) return cudaErrorMissingConfiguration;
  const Configuration& top = configurations[--configuration_count];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  drops_status = true;
  return cudaSuccess;
}

std::uint64_t thread_limit(const RegisteredKernel& kernel) {
  const std::uint64_t bound = kernel.declaration().max_threads;
  return bound != 0 ? std::min(bound, most_threads) : most_threads;
}

/// CUB and Thrust bound their blocks, and never count on them all being resident. So they are
/// spared the wait for ptxas.
unsigned registers_of(RegisteredKernel& registered) {
  Kernel& kernel = registered.decoded();
  if (kernel.traits().is_library) return 32;
  if (kernel.static_shared_bytes() > card::static_shared_bytes_per_block) {
    if (is_new(Kind::cuda_error, {kernel.id()})) {
      send_finding(
          {.kind = Kind::cuda_error,
           .what = text("no GPU can load the kernel: it has ", kernel.static_shared_bytes(),
                        " bytes of static shared memory, and may have ",
                        card::static_shared_bytes_per_block, "; make the rest dynamic"),
           .kernel = kernel.name()});
    }
    throw Failure{cudaErrorInvalidPtx};
  }
  const ptx::Assembly& assembly = kernel.assembly();
  if (assembly.registers == 0)
    cannot_run(text("ptxas refuses kernel ", kernel.name(), ": ", assembly.complaint));
  return assembly.registers;
}

std::uint64_t threads_that_fit(RegisteredKernel& kernel) {
  return std::min<std::uint64_t>(thread_limit(kernel),
                                 card::warps_with(registers_of(kernel)) * warp_size);
}

std::uint64_t dynamic_shared_limit(RegisteredKernel& kernel) {
  if (kernel.most_dynamic_shared_bytes >= 0) return kernel.most_dynamic_shared_bytes;
  return default_shared_bytes -
         std::min(default_shared_bytes, kernel.decoded().static_shared_bytes());
}

unsigned occupancy(RegisteredKernel& kernel, std::uint64_t threads, std::uint64_t shared_bytes) {
  if (threads > thread_limit(kernel) || shared_bytes > dynamic_shared_limit(kernel)) return 0;
  return card::resident_blocks_per_multiprocessor(
      threads, kernel.decoded().static_shared_bytes() + shared_bytes, registers_of(kernel));
}

[[noreturn]] void refuse(cudaError_t error, const std::string& why) {
  std::snprintf(refusal.data(), refusal.size(), " (%s)", why.c_str());
  throw Failure{error};
}

void check_shape(RegisteredKernel& kernel, const LaunchShape& shape) {
  const auto extent = [](const Dim3& size) {
    return text(size[0], " x ", size[1], " x ", size[2]);
  };
  const auto [x, y, z] = shape.grid;
  if (x == 0 || y == 0 || z == 0 || x > INT32_MAX || y > 65535 || z > 65535) {
    refuse(bad_shape, text("the grid is ", extent(shape.grid)));
  }
  if (std::ranges::max(shape.block) > most_threads || shape.block[2] > 64 || shape.threads() == 0 ||
      shape.threads() > thread_limit(kernel)) {
    refuse(bad_shape, text("the block is ", extent(shape.block), ", and may have 1 to ",
                           thread_limit(kernel), " threads, at most 64 along z"));
  }
  // ptxas keeps a kernel within its launch bounds, and a small block fits with any registers.
  const bool surely_fits =
      kernel.declaration().max_threads != 0 ||
      shape.threads() <= card::warps_with(card::registers_per_thread) * warp_size;
  const bool surely_loads =
      kernel.decoded().static_shared_bytes() <= card::static_shared_bytes_per_block;
  if (!(surely_fits && surely_loads) && shape.threads() > threads_that_fit(kernel)) {
    refuse(cudaErrorLaunchOutOfResources,
           text("each thread needs ", registers_of(kernel), " registers, so a block may have ",
                threads_that_fit(kernel), " threads, and it has ", shape.threads()));
  }
  if (shape.dynamic_shared_bytes > dynamic_shared_limit(kernel)) {
    refuse(cudaErrorInvalidValue,
           text("it asks for ", shape.dynamic_shared_bytes,
                " bytes of dynamic shared memory, and may have ", dynamic_shared_limit(kernel)));
  }
  require(!shape.cooperative ||
              shape.blocks() <= std::uint64_t{card::multiprocessors()} *
                                    occupancy(kernel, shape.threads(), shape.dynamic_shared_bytes),
          cudaErrorCooperativeLaunchTooLarge);
}

struct Manner {
  bool cooperative = false;
  bool starts_early = false;
};

void launch_as(Manner manner, const void* function, dim3 grid, dim3 block, void** arguments,
               std::size_t shared_bytes, cudaStream_t handle) {
  const bool is_unseen = std::exchange(drops_status, false);
  refusal[0] = '\0';
  try {
    Stream& stream = streams().stream(handle);
    KernelTask task =
        make_kernel_task(function, grid, block, arguments, shared_bytes, manner.cooperative);
    task.shape.starts_early = manner.starts_early;
    streams().submit(stream, {this_thread_state().call, std::move(task)});
  } catch (const Failure& failure) {
    if (is_unseen) {
      note_failed_launch(failure.error, demangle(find_kernel(function)->name), refusal.data());
    }
    throw;
  }
}

template <bool cooperative>
constexpr auto launch = [](auto... arguments) { launch_as({cooperative}, arguments...); };

void launch_extended(const cudaLaunchConfig_t* configuration, const void* function,
                     void** arguments) {
  const cudaLaunchConfig_t& given = out(configuration);
  Manner manner;
  for (const cudaLaunchAttribute& attribute : std::span(given.attrs, given.numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative)
      manner.cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization) {
      manner.starts_early = attribute.val.programmaticStreamSerializationAllowed != 0;
    }
    const auto& cluster = attribute.val.clusterDim;
    if (attribute.id == cudaLaunchAttributeClusterDimension &&
        cluster.x * cluster.y * cluster.z > 1) {
      cannot_run("the simulator lacks clusters of more than one block");
    }
  }
  launch_as(manner, function, given.gridDim, given.blockDim, arguments, given.dynamicSmemBytes,
            given.stream);
}

/// A kernel's handle is the address of its host function.
constexpr auto get_handle = [](auto* handle, const void* function) {
  find_kernel(function);
  out(handle) = static_cast<std::remove_pointer_t<decltype(handle)>>(const_cast<void*>(function));
};

void get_attributes(cudaFuncAttributes* attributes, const void* function) {
  RegisteredKernel& kernel = *find_kernel(function);
  out(attributes) = {};
  attributes->sharedSizeBytes = kernel.decoded().static_shared_bytes();
  attributes->localSizeBytes = kernel.decoded().entry().variable_bytes;
  attributes->maxThreadsPerBlock = static_cast<int>(threads_that_fit(kernel));
  attributes->numRegs = static_cast<int>(registers_of(kernel));
  attributes->ptxVersion = kernel.decoded().architecture();
  attributes->binaryVersion = static_cast<int>(card::architecture());
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel));
  attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
}

void set_attribute(const void* function, cudaFuncAttribute attribute, int value) {
  RegisteredKernel& kernel = *find_kernel(function);
  require(attribute != cudaFuncAttributePreferredSharedMemoryCarveout ||
          (value >= -1 && value <= 100));
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
  require(value >= 0 && value + kernel.decoded().static_shared_bytes() <= most_shared_bytes);
  kernel.most_dynamic_shared_bytes = value;
}

constexpr auto get_occupancy = [](int* blocks, const void* function, int threads,
                                  std::size_t shared_bytes, auto... /*flags*/) {
  require(threads > 0);
  out(blocks) = static_cast<int>(occupancy(*find_kernel(function), threads, shared_bytes));
};

void get_available_shared(std::size_t* bytes, const void* function, int blocks, int threads) {
  RegisteredKernel& kernel = *find_kernel(function);
  require(threads > 0 && blocks > 0 &&
          static_cast<unsigned>(blocks) <= occupancy(kernel, threads, 0));
  const std::uint64_t share = card::shared_bytes_per_multiprocessor / blocks / 128 * 128;
  out(bytes) = std::min(dynamic_shared_limit(kernel), share - card::reserved_shared_bytes -
                                                          kernel.decoded().static_shared_bytes());
}

void get_name(const char** name, const void* function) {
  out(name) = find_kernel(function)->name.c_str();
}

void get_parameter(const void* function, std::size_t index, std::size_t* offset,
                   std::size_t* bytes) {
  const auto& parameters = find_kernel(function)->decoded().entry().parameters;
  require(index < parameters.size());
  out(offset) = parameters[index].offset;
  if (bytes != nullptr) *bytes = parameters[index].bytes;
}

// What nvcc's generated code calls.
using HandleQuery = cudaError_t(cudaKernel_t*, const void*);
using HandleLaunch = cudaError_t(cudaKernel_t, dim3, dim3, void**, std::size_t, cudaStream_t);

}  // namespace

KernelTask make_kernel_task(const void* function, dim3 grid, dim3 block, void** arguments,
                            std::size_t shared_bytes, bool cooperative) {
  KernelTask task{
      find_kernel(function),
      {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, cooperative}};
  check_shape(*task.kernel, task.shape);
  task.kernel->tell_of_newer_code();
  if (task.kernel->declaration().cluster_blocks > 1) {
    cannot_run("the simulator lacks clusters of more than one block");
  }
  const auto& parameters = task.kernel->decoded().entry().parameters;
  if (parameters.empty()) return task;
  require(arguments != nullptr);
  task.parameters.resize(parameters.back().offset + parameters.back().bytes);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    std::memcpy(&task.parameters[parameters[i].offset], arguments[i], parameters[i].bytes);
  }
  return task;
}

Entries kernel_entries() {
  return {
      plain_entry("__cudaPushCallConfiguration", push_configuration),
      plain_entry("__cudaPopCallConfiguration", pop_configuration),
      StandIn<"__cudaGetKernel", HandleQuery, get_handle, Sticky::ignored>::entry(),
      StandIn<"__cudaLaunchKernel", HandleLaunch, launch<false>, Sticky::returned>::entry(),
      StandIn<"cudaGetKernel", HandleQuery, get_handle, Sticky::ignored>::entry(),
      undeclared_entry<"cudaFuncGetName", get_name>(),
      undeclared_entry<"cudaFuncGetParamInfo", get_parameter>(),
      WARPCHECK_CALL(cudaGetFuncBySymbol, get_handle),
      WARPCHECK_CALL(cudaLaunchKernel, launch<false>),
      WARPCHECK_CALL(cudaLaunchCooperativeKernel, launch<true>),
      WARPCHECK_CALL(cudaLaunchKernelExC, launch_extended),
      WARPCHECK_CALL(cudaFuncGetAttributes, get_attributes),
      WARPCHECK_CALL(cudaFuncSetAttribute, set_attribute),
      WARPCHECK_CALL(cudaFuncSetCacheConfig, no_effect),
      WARPCHECK_CALL(cudaFuncSetSharedMemConfig, no_effect),
      WARPCHECK_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, get_occupancy),
      WARPCHECK_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, get_occupancy),
      WARPCHECK_CALL(cudaOccupancyAvailableDynamicSMemPerBlock, get_available_shared),
  };
}

}  // namespace warpcheck::sim
