#include "cli/doctor.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <functional>
#include <ostream>
#include <sstream>

#include "cli/starter.hpp"
#include "engine/worker_process.hpp"
#include "model/text.hpp"
#include "process/installation.hpp"
#include "process/temporary_folder.hpp"
#include "session/subjects.hpp"

namespace warpcheck {

namespace fs = std::filesystem;

/// Each returns what it found, or throws what is wrong.
namespace probe {
namespace {

constexpr int cuda_major = CUDART_VERSION / 1000;

std::string output_of(const std::vector<std::string>& words) {
  const auto [ending, printed] = run_to_end({words});
  if (ending.succeeded()) return printed;
  throw CannotRun(fmt::format("{} {}\n{}", words[0], ending.describe(), printed));
}

/// The digits that follow `label`.
std::string version_after(const std::string& label, const std::string& text) {
  const std::size_t at = text.find(label);
  if (at == std::string::npos) throw CannotRun("the compiler does not state its version");
  const std::size_t first = at + label.size();
  return text.substr(first, text.find_first_not_of("0123456789.", first) - first);
}

std::string runtime() { return installation::real_runtime(); }

std::string headers() {
  const fs::path header = installation::prefix() / "include/warpcheck/warpcheck.hpp";
  if (!fs::exists(header)) throw CannotRun(header.string() + " is missing");
  return header.parent_path();
}

std::string simulator() {
  const WorkerProcess worker({.device = Device::sim}, Device::sim, false);
  if (!worker.handshake().error.empty()) throw CannotRun(worker.handshake().error);
  return installation::module("libsimulator.so").string() + " is preloaded, and answers";
}

std::string nvcc_version() {
  return version_after(", V", output_of({installation::nvcc(), "--version"}));
}

std::string nvcc() {
  const std::string nvcc = installation::nvcc();
  const std::string version = nvcc_version();
  if (!version.starts_with(fmt::format("{}.", cuda_major))) {
    throw CannotRun(fmt::format("{} is of CUDA {}, but this warpcheck was built for CUDA {}", nvcc,
                                version, cuda_major));
  }
  return fmt::format("{}, version {}", nvcc, version);
}

/// CUDA's headers refuse a compiler that is too new.
std::string host_compiler() {
  const std::string macros = output_of(
      {installation::nvcc(), "-std=c++17", "-x", "cu", "-E", "-Xcompiler=-dM", "/dev/null"});
  const bool is_clang = macros.find("#define __clang_major__ ") != std::string::npos;
  return is_clang ? "clang " + version_after("#define __clang_major__ ", macros)
                  : "g++ " + version_after("#define __GNUC__ ", macros);
}

std::string whole_check() {
  const fs::path file = std::ranges::min(
      starters(), {}, [](const fs::path& starter) { return fs::file_size(starter); });
  const TemporaryFolder out;
  std::ostringstream text;
  const Report report = check({.files = {file},
                               .devices = Devices::sim,
                               .out = out.path(),
                               .random_cases = 10,
                               .skip_sweep = true,
                               .log = &text});
  if (report.exit_status() != exit_status::passed) throw CannotRun(text.str());
  return fmt::format("a kernel compiles, and passes {} in the simulator",
                     counted(report.results.at(0).cases, "case"));
}

std::string cusparse() {
  const WorkerProcess worker({.modules = {installation::module("cusparse.so")}}, {}, false);
  if (!worker.handshake().error.empty()) throw CannotRun(worker.handshake().error);
  return "it loads";
}

/// As CUDA counts, 12040 for 12.4. It is 0 if no driver is installed.
int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

/// The driver compiles a kernel's PTX, and refuses that of a later toolkit than its own.
std::string driver() {
  int major = 0;
  int minor = 0;
  char dot = 0;
  std::istringstream(nvcc_version()) >> major >> dot >> minor;
  const int version = driver_version();
  const std::string found =
      fmt::format("it takes PTX up to CUDA {}.{}", version / 1000, version % 1000 / 10);
  if (version >= 1000 * major + 10 * minor) return found;
  throw CannotRun(fmt::format("{}, but nvcc writes that of {}.{}", found, major, minor));
}

std::string gpu() {
  const Gpu gpu = find_gpu();
  if (gpu.name.empty()) throw CannotRun(gpu.why_none);
  return gpu.name;
}

}  // namespace
}  // namespace probe

int doctor(bool needs_gpu, std::ostream& log) {
  bool ready = true;
  // What builds on something that failed is not tried, so that each fault is told once.
  const auto examine = [&](std::string_view name, bool can_try, bool required,
                           const std::function<std::string()>& probe, const std::string& remedy) {
    std::string word = can_try ? "ok" : "untried";
    std::string text = "mend the above first";
    try {
      if (can_try) text = probe();
    } catch (const std::exception& error) {
      word = required ? "FAIL" : "absent";
      text = error.what();
      text += (text.ends_with('\n') ? "" : "\n") + remedy;
    }
    constexpr int margin = 23;
    log << fmt::format("{:8}{:15}", word, name) << indented(text, margin).substr(margin)
        << std::flush;
    ready = ready && (word == "ok" || !required);
    return word == "ok";
  };

  const std::string reinstall = "install warpcheck again, or set WARPCHECK_PREFIX to its prefix";
  examine("CUDA runtime", true, true, probe::runtime, "link this program with -cudart shared");
  const bool headers = examine("headers", true, true, probe::headers, reinstall);
  const bool simulator =
      examine("simulator", true, true, probe::simulator,
              reinstall + ";\nit needs /proc, and a file system that is not mounted noexec");
  const bool nvcc = examine(
      "nvcc", true, true, probe::nvcc,
      fmt::format("install the CUDA {} toolkit, or set CUDACXX to its nvcc", probe::cuda_major));
  const bool compiler =
      examine("host compiler", nvcc, true, probe::host_compiler,
              "install a g++ that this CUDA supports, and set NVCC_CCBIN to it if it is not `gcc`");
  examine("a whole check", headers && simulator && compiler, true, probe::whole_check,
          "the toolkit may be incomplete: it needs the runtime's headers and libcudart.so");
  examine("cuSPARSE", simulator, false, probe::cusparse,
          "only the shipped subjects need it; install it, or add its folder to LD_LIBRARY_PATH");
  const bool gpu =
      examine("GPU", simulator, needs_gpu, probe::gpu,
              fmt::format("to use one, `nvidia-smi` must list it, with CUDA {} or later, and\n"
                          "CUDA_VISIBLE_DEVICES must not hide it; the simulator needs none",
                          probe::cuda_major));
  if (probe::driver_version() != 0) {
    examine("driver", nvcc, gpu || needs_gpu, probe::driver,
            "to use a GPU, install a driver as new as the toolkit, or use an older toolkit");
  }

  log << (!ready ? "not ready\n"
          : gpu  ? "ready to check kernels, in the simulator and on the GPU\n"
                 : "ready to check kernels, in the simulator\n");
  return ready ? exit_status::passed : exit_status::could_not_run;
}

}  // namespace warpcheck
