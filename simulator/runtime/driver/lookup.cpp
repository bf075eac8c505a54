// The driver's functions and errors, by name.
#include <dlfcn.h>

#include "checkers/linkage.hpp"
#include "report/findings.hpp"
#include "report/host_caller.hpp"
#include "report/text.hpp"
#include "runtime/driver/driver.hpp"

namespace warpcheck::sim {
namespace {

struct ErrorName {
  int value;
  const char* name;
};

constexpr ErrorName error_names[] = {
#include "driver_error_names.inc"
};

void get_error_name(CUresult error, const char** name) {
  const auto* const found = std::ranges::find(error_names, error, &ErrorName::value);
  out(name) = found != std::end(error_names) ? found->name : nullptr;
  require(*name != nullptr);
}

void get_error_string(CUresult error, const char** description) {
  get_error_name(error, description);
  *description = cudaGetErrorString(static_cast<cudaError_t>(error));
}

/// The functions whose arguments have changed since CUDA 11, each with its newest form first. Any
/// other is asked for in its second form, if it has one.
struct Form {
  std::string_view name;
  int since;
  std::string_view suffix;
};

constexpr Form forms[] = {
    {"cuCtxCreate", 12050, "_v4"},      {"cuCtxCreate", 11040, "_v3"},
    {"cuCtxGetDevice", 13000, "_v2"},   {"cuCtxGetDevice", 0, ""},
    {"cuCtxSynchronize", 13000, "_v2"}, {"cuCtxSynchronize", 0, ""},
    {"cuGetProcAddress", 12000, "_v2"}, {"cuGetProcAddress", 0, ""},
    {"cuStreamGetCtx", 12050, "_v2"},   {"cuStreamGetCtx", 0, ""},
};

/// A function that the simulator lacks is found too, and ends the run only if it is called.
void* find_function(std::string_view name, int version, bool per_thread_stream) {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  const auto exported = [&](const std::string& symbol) { return dlsym(driver, symbol.c_str()); };
  const auto* const form = std::ranges::find_if(
      forms, [&](const Form& f) { return f.name == name && f.since <= version; });
  std::string symbol = text(name, form != std::end(forms) ? form->suffix : "_v2");
  if (exported(symbol) == nullptr) symbol = name;
  for (const char* const suffix : {"_ptsz", "_ptds"}) {
    if (per_thread_stream && exported(symbol + suffix) != nullptr) return exported(symbol + suffix);
  }
  return name.starts_with("cu") && !name.starts_with("cuda") ? exported(symbol) : nullptr;
}

/// The runtime's flags and results have the driver's numbers.
void get_address(const char* name, void** function, int version, std::uint64_t flags, int* result) {
  out(function) = find_function(&out(name), version,
                                (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0);
  if (result == nullptr) return;
  *result =
      *function != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

void get_address_or_fail(const char* name, void** function, int version, std::uint64_t flags) {
  get_address(name, function, version, flags, nullptr);
  require(*function != nullptr, CUDA_ERROR_NOT_FOUND);
}

void get_entry_point(const char* name, void** function, std::uint64_t flags, int* result) {
  get_address(name, function, CUDA_VERSION, flags, result);
}

void refuse_private_table(const void** /*table*/, const CUuuid* /*id*/) {
  // NVRTC asks for the driver's cache of compiled code, and does without.
  const std::optional<protocol::HostSite> caller = host_caller();
  require(!caller || caller->object.find("libnvrtc") == std::string::npos,
          CUDA_ERROR_NOT_SUPPORTED);
  check_linkage();
  cannot_run(
      "the program asks the driver for a private table, as the static CUDA runtime does; link it "
      "with `nvcc -cudart shared` (in CMake, CUDA_RUNTIME_LIBRARY Shared)");
}

}  // namespace

CUresult result_of(cudaError_t error) {
  if (error == cudaErrorInvalidDeviceFunction) return CUDA_ERROR_INVALID_HANDLE;
  const bool is_known = std::ranges::count(error_names, error, &ErrorName::value) != 0;
  return is_known ? static_cast<CUresult>(error) : CUDA_ERROR_INVALID_VALUE;
}

Entries lookup_entries() {
  return {
      WARPCHECK_DRIVER(cuGetErrorName, nothing, get_error_name),
      WARPCHECK_DRIVER(cuGetErrorString, nothing, get_error_string),
      WARPCHECK_DRIVER(cuGetExportTable, nothing, refuse_private_table),
      versioned_entry<"cuGetProcAddress", Needs::nothing, get_address_or_fail>(),
      versioned_entry<"cuGetProcAddress_v2", Needs::nothing, get_address>(),
      undeclared_entry<"cudaGetDriverEntryPoint", get_entry_point>(),
      undeclared_entry<"cudaGetDriverEntryPointByVersion", get_address>(),
  };
}

}  // namespace warpcheck::sim
