// The last error, and the names of errors.
#include <utility>

#include "runtime/entry.hpp"

namespace warpcheck::sim {
namespace {

struct ErrorName {
  int value;
  const char* name;
};

constexpr ErrorName names[] = {
#include "error_names.inc"
};

/// Those that the simulator can return. Programs match some of these sentences, so they are the
/// real runtime's.
constexpr std::pair<cudaError_t, const char*> descriptions[] = {
    {cudaSuccess, "no error"},
    {cudaErrorInvalidValue, "invalid argument"},
    {cudaErrorMemoryAllocation, "out of memory"},
    {cudaErrorInitializationError, "initialization error"},
    {cudaErrorInvalidConfiguration, "invalid configuration argument"},
    {cudaErrorInvalidPitchValue, "invalid pitch argument"},
    {cudaErrorInvalidSymbol, "invalid device symbol"},
    {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
    {cudaErrorInvalidDeviceFunction, "invalid device function"},
    {cudaErrorInvalidDevice, "invalid device ordinal"},
    {cudaErrorInvalidResourceHandle, "invalid resource handle"},
    {cudaErrorNotReady, "device not ready"},
    {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
    {cudaErrorLaunchTimeout, "the launch timed out and was terminated"},
    {cudaErrorAssert, "device-side assert triggered"},
    {cudaErrorMisalignedAddress, "misaligned address"},
    {cudaErrorLaunchFailure, "unspecified launch failure"},
    {cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
    {cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"},
};

const char* describe(cudaError_t error) {
  for (const auto& [described, description] : descriptions) {
    if (described == error) return description;
  }
  return error_name(error);
}

cudaError_t peek() {
  note_error_check();
  return sticky_error() != cudaSuccess ? sticky_error() : this_thread_state().last_error;
}

cudaError_t take() {
  const cudaError_t error = peek();
  this_thread_state().last_error = cudaSuccess;
  return error;
}

}  // namespace

const char* error_name(cudaError_t error) {
  const auto* const found = std::ranges::find(names, error, &ErrorName::value);
  return found != std::end(names) ? found->name : "unrecognized error code";
}

Entries error_entries() {
  return {WARPCHECK_QUERY(cudaGetLastError, take), WARPCHECK_QUERY(cudaPeekAtLastError, peek),
          plain_entry("cudaGetErrorName", error_name), plain_entry("cudaGetErrorString", describe)};
}

}  // namespace warpcheck::sim
