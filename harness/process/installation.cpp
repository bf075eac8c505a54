#include "process/installation.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cerrno>
#include <cstdlib>
#include <warpcheck/protocol/channel.hpp>
#include "model/text.hpp"

/// Defined by a source that CMake writes for each program: see cmake/Prefix.cmake.
extern "C" const char warpcheck_linked_prefix[];

namespace warpcheck::installation {

namespace fs = std::filesystem;

fs::path this_program() { return fs::read_symlink("/proc/self/exe"); }

std::vector<std::string>& invocation() {
  static std::vector<std::string> words = {program_invocation_name,
                                           std::string(command_line_switch)};
  return words;
}

std::string command(std::string_view arguments) {
  std::string text;
  for (const std::string& word : invocation()) text += shell_quoted(word) + " ";
  return text.append(arguments);
}

fs::path prefix() {
  if (const char* given = std::getenv("WARPCHECK_PREFIX")) return given;
  fs::path above = this_program().parent_path().parent_path();
  const fs::path linked = warpcheck_linked_prefix;
  return linked.empty() || fs::exists(above / "lib/warpcheck/libsimulator.so") ? above : linked;
}

fs::path module(const std::string& file_name) {
  fs::path file = prefix() / "lib/warpcheck" / file_name;
  if (!fs::exists(file)) throw CannotRun(missing(file));
  return file;
}

std::string missing(const fs::path& file) {
  return file.string() + " is missing; build or install warpcheck, or set WARPCHECK_PREFIX";
}

fs::path real_runtime() {
  // This program may itself be run under the simulator, as one test of a suite.
  if (const char* given = std::getenv(protocol::variable::real_runtime)) return given;
  Dl_info info{};
  if (::dladdr(reinterpret_cast<void*>(&cudaGetDeviceCount), &info) == 0) {
    throw CannotRun("the shared CUDA runtime is not loaded");
  }
  return info.dli_fname;
}

std::string nvcc() {
  const char* const given = std::getenv("CUDACXX");
  if (given != nullptr && !fs::path(given).filename().string().starts_with("clang")) return given;
  // The runtime is in lib/, lib/TRIPLET/ or targets/TARGET/lib/ of its toolkit.
  fs::path folder = fs::canonical(real_runtime()).parent_path();
  for (int level = 0; level < 3; ++level) {
    folder = folder.parent_path();
    if (fs::exists(folder / "bin/nvcc")) return fs::canonical(folder / "bin/nvcc");
  }
  return "nvcc";
}

}  // namespace warpcheck::installation
