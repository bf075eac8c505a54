// The driver's modules and launches. A module is a library, and a function is its kernel.
#include <fstream>
#include <sstream>

#include "runtime/driver/driver.hpp"
#include "runtime/registry.hpp"

namespace warpcheck::sim {
namespace {

/// Options tune the compiler, and ask for its log.
constexpr auto load = [](auto** module, const void* code, auto... /*options*/) {
  return inside_runtime(
      [&] { out(module) = Translated{load_library(static_cast<const char*>(code))}; });
};

cudaError_t load_file(CUmodule* module, const char* path) {
  const std::ifstream file(&out(path));
  require(file.is_open(), CUDA_ERROR_FILE_NOT_FOUND);
  return load(module, (std::ostringstream() << file.rdbuf()).str().c_str());
}

constexpr auto unload = [](auto* module) {
  return inside_runtime([&] { unload_library(module); });
};

constexpr auto get_function = [](auto** function, auto* module, const char* name) {
  return inside_runtime([&] { out(function) = Translated{library_kernel(module, name)}; });
};

constexpr auto get_global = [](CUdeviceptr* pointer, std::size_t* bytes, auto* module,
                               const char* name) {
  return inside_runtime([&] {
    const Allocation& variable = library_variable(module, name);
    if (pointer != nullptr) *pointer = variable.base;
    if (bytes != nullptr) *bytes = variable.size;
  });
};

constexpr auto same_handle = [](auto** to, auto* from) { out(to) = Translated{from}; };

/// The arguments may come in one buffer, which `extra` names.
std::vector<void*> arguments_in(void** extra, CUfunction function) {
  char* buffer = nullptr;
  std::size_t bytes = 0;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<char*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) bytes = out(static_cast<std::size_t*>(extra[1]));
  }
  std::vector<void*> arguments;
  require_success(inside_runtime([&] {
    for (const auto& parameter : find_kernel(function)->decoded().entry().parameters) {
      require(buffer != nullptr && parameter.offset + parameter.bytes <= bytes);
      arguments.push_back(buffer + parameter.offset);
    }
  }));
  return arguments;
}

template <auto runtime_launch>
constexpr auto launch = [](CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                           unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared_bytes, CUstream stream, void** arguments,
                           void** extra = nullptr) {
  require(arguments == nullptr || extra == nullptr);
  std::vector<void*> unpacked;
  if (extra != nullptr) unpacked = arguments_in(extra, function);
  return runtime_launch(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z},
                        extra != nullptr ? unpacked.data() : arguments, shared_bytes, stream);
};

cudaError_t launch_extended(const CUlaunchConfig* given, CUfunction function, void** arguments,
                            void** extra) {
  static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
  const CUlaunchConfig& c = out(given);
  const cudaLaunchConfig_t configuration{{c.gridDimX, c.gridDimY, c.gridDimZ},
                                         {c.blockDimX, c.blockDimY, c.blockDimZ},
                                         c.sharedMemBytes,
                                         c.hStream,
                                         Translated{c.attrs},
                                         c.numAttrs};
  return cudaLaunchKernelExC(&configuration, function,
                             extra != nullptr ? arguments_in(extra, function).data() : arguments);
}

constexpr auto get_attribute = [](int* value, CUfunction_attribute attribute, auto* function,
                                  auto... /*device*/) {
  cudaFuncAttributes a{};
  require_success(cudaFuncGetAttributes(&a, function));
  // In the order of the enumeration. The later ones are about clusters.
  const int values[] = {a.maxThreadsPerBlock,
                        static_cast<int>(a.sharedSizeBytes),
                        static_cast<int>(a.constSizeBytes),
                        static_cast<int>(a.localSizeBytes),
                        a.numRegs,
                        a.ptxVersion,
                        a.binaryVersion,
                        a.cacheModeCA,
                        a.maxDynamicSharedSizeBytes,
                        a.preferredShmemCarveout};
  require(attribute >= 0 && attribute < CU_FUNC_ATTRIBUTE_MAX);
  out(value) = attribute < std::size(values) ? values[attribute] : 0;
};

/// The largest of the block sizes that keep the most threads resident.
void get_best_block(int* grid, int* block, CUfunction function, CUoccupancyB2DSize shared_for,
                    std::size_t shared_bytes, int limit) {
  int multiprocessors = 0;
  require_success(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  out(grid) = out(block) = 0;
  for (int threads = limit > 0 ? std::min(limit, 1024) : 1024; threads > 0;
       threads = (threads - 1) / 32 * 32) {
    int blocks = 0;
    require_success(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, function, threads, shared_for != nullptr ? shared_for(threads) : shared_bytes));
    if (blocks * multiprocessors * threads <= *grid * *block) continue;
    *grid = blocks * multiprocessors;
    *block = threads;
  }
}

}  // namespace

Entries module_entries() {
  return {
      WARPCHECK_DRIVER(cuModuleLoad, context, load_file),
      WARPCHECK_DRIVER(cuModuleLoadData, context, load),
      WARPCHECK_DRIVER(cuModuleLoadDataEx, context, load),
      WARPCHECK_DRIVER(cuModuleLoadFatBinary, context, load),
      WARPCHECK_DRIVER(cuModuleUnload, initialization, unload),
      WARPCHECK_DRIVER(cuModuleGetFunction, context, get_function),
      WARPCHECK_DRIVER(cuModuleGetGlobal, context, get_global),
      WARPCHECK_DRIVER(cuLibraryLoadData, initialization, load),
      WARPCHECK_DRIVER(cuLibraryUnload, initialization, unload),
      WARPCHECK_DRIVER(cuLibraryGetKernel, initialization, get_function),
      WARPCHECK_DRIVER(cuLibraryGetGlobal, context, get_global),
      WARPCHECK_DRIVER(cuLibraryGetModule, context, same_handle),
      WARPCHECK_DRIVER(cuKernelGetFunction, context, same_handle),
      WARPCHECK_DRIVER(cuKernelGetAttribute, initialization, get_attribute),
      WARPCHECK_DRIVER(cuFuncGetAttribute, context, get_attribute),
      WARPCHECK_DRIVER(cuFuncSetAttribute, context, same_as<cudaFuncSetAttribute>),
      WARPCHECK_DRIVER(cuFuncSetCacheConfig, context, same_as<cudaFuncSetCacheConfig>),
      WARPCHECK_DRIVER(cuLaunchKernel, context, launch<cudaLaunchKernel>),
      WARPCHECK_DRIVER(cuLaunchCooperativeKernel, context, launch<cudaLaunchCooperativeKernel>),
      WARPCHECK_DRIVER(cuLaunchKernelEx, context, launch_extended),
      WARPCHECK_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, context,
                       cudaOccupancyMaxActiveBlocksPerMultiprocessor),
      WARPCHECK_DRIVER(cuOccupancyMaxPotentialBlockSize, context, get_best_block),
  };
}

}  // namespace warpcheck::sim
