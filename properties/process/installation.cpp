#include "process/installation.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdlib>

namespace warpcheck::installation {

namespace fs = std::filesystem;

fs::path this_program() { return fs::read_symlink("/proc/self/exe"); }

fs::path prefix() {
  if (const char* given = std::getenv("WARPCHECK_PREFIX")) return given;
  fs::path above = this_program().parent_path().parent_path();
  return fs::exists(above / "lib/warpcheck/libsimulator.so") ? above : WARPCHECK_BUILD_PREFIX;
}

fs::path module(const std::string& file_name) {
  fs::path file = prefix() / "lib/warpcheck" / file_name;
  if (!fs::exists(file)) {
    throw CannotRun(file.string() + " is missing; build it, or set WARPCHECK_PREFIX");
  }
  return file;
}

fs::path real_runtime() {
  Dl_info info{};
  if (::dladdr(reinterpret_cast<void*>(&cudaGetDeviceCount), &info) == 0) {
    throw CannotRun("the shared CUDA runtime is not loaded");
  }
  return info.dli_fname;
}

std::string nvcc() {
  if (const char* given = std::getenv("CUDACXX")) return given;
  return fs::exists(WARPCHECK_BUILD_NVCC) ? WARPCHECK_BUILD_NVCC : "nvcc";
}

}  // namespace warpcheck::installation
