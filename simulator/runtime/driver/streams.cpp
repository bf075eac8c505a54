// The driver's streams, events and captured graphs, which are the runtime's.
#include "runtime/driver/driver.hpp"

namespace warpcheck::sim {
namespace {

void get_context(CUstream stream, CUcontext* context) {
  unsigned flags = 0;
  require_success(cudaStreamGetFlags(stream, &flags));
  out(context) = current_context();
}

void get_contexts(CUstream stream, CUcontext* context, void** green_context) {
  get_context(stream, context);
  if (green_context != nullptr) *green_context = nullptr;
}

}  // namespace

Entries driver_stream_entries() {
  return {
      WARPCHECK_DRIVER(cuStreamCreate, context, cudaStreamCreateWithFlags),
      WARPCHECK_DRIVER(cuStreamCreateWithPriority, context, cudaStreamCreateWithPriority),
      WARPCHECK_DRIVER(cuStreamDestroy, initialization, cudaStreamDestroy),
      WARPCHECK_DRIVER(cuStreamSynchronize, context, cudaStreamSynchronize),
      WARPCHECK_DRIVER(cuStreamQuery, context, cudaStreamQuery),
      WARPCHECK_DRIVER(cuStreamWaitEvent, context, cudaStreamWaitEvent),
      WARPCHECK_DRIVER(cuStreamGetFlags, context, cudaStreamGetFlags),
      WARPCHECK_DRIVER(cuStreamGetPriority, context, cudaStreamGetPriority),
      WARPCHECK_DRIVER(cuStreamGetId, context, cudaStreamGetId),
      WARPCHECK_DRIVER(cuStreamGetCtx, context, get_context),
      versioned_entry<"cuStreamGetCtx_v2", Needs::context, get_contexts>(),
      WARPCHECK_DRIVER(cuStreamAddCallback, context, same_as<cudaStreamAddCallback>),
      WARPCHECK_DRIVER(cuLaunchHostFunc, context, cudaLaunchHostFunc),
      WARPCHECK_DRIVER(cuEventCreate, context, cudaEventCreateWithFlags),
      WARPCHECK_DRIVER(cuEventDestroy, initialization, cudaEventDestroy),
      WARPCHECK_DRIVER(cuEventRecord, context, cudaEventRecord),
      WARPCHECK_DRIVER(cuEventSynchronize, initialization, cudaEventSynchronize),
      WARPCHECK_DRIVER(cuEventQuery, initialization, cudaEventQuery),
      WARPCHECK_DRIVER(cuEventElapsedTime, initialization, cudaEventElapsedTime),
      WARPCHECK_DRIVER(cuStreamBeginCapture, context, same_as<cudaStreamBeginCapture>),
      WARPCHECK_DRIVER(cuStreamEndCapture, context, cudaStreamEndCapture),
      WARPCHECK_DRIVER(cuStreamIsCapturing, context, same_as<cudaStreamIsCapturing>),
      WARPCHECK_DRIVER(cuGraphInstantiateWithFlags, context, cudaGraphInstantiateWithFlags),
      WARPCHECK_DRIVER(cuGraphLaunch, context, cudaGraphLaunch),
      WARPCHECK_DRIVER(cuGraphDestroy, initialization, cudaGraphDestroy),
      WARPCHECK_DRIVER(cuGraphExecDestroy, initialization, cudaGraphExecDestroy),
  };
}

}  // namespace warpcheck::sim
