// The driver API. The clean programs run on a GPU too, against the real driver.
#include <cuda.h>

#include <cstring>

#include "scenario.cuh"

#define DRIVER(...) EXPECT((__VA_ARGS__) == CUDA_SUCCESS)

namespace {

/// out[i] = in[i] + step, where `step` is a variable of the module.
constexpr const char* add_step = R"(
.version 7.0
.target sm_75
.address_size 64
.file 1 "add_step.cu"
.visible .global .u32 step = 5;
.visible .entry add_step(.param .u64 in, .param .u64 out) {
  .reg .b32 %r<3>;
  .reg .b64 %rd<3>;
  .loc 1 7 0
  mov.u32 %r0, %tid.x;
  ld.param.u64 %rd0, [in];
  ld.param.u64 %rd1, [out];
  mad.wide.u32 %rd0, %r0, 4, %rd0;
  mad.wide.u32 %rd1, %r0, 4, %rd1;
  ld.global.u32 %r1, [%rd0];
  ld.global.u32 %r2, [step];
  add.u32 %r1, %r1, %r2;
  st.global.u32 [%rd1], %r1;
  ret;
})";

/// The primary context, with the module and two arrays of four.
struct Session {
  Session() {
    DRIVER(cuInit(0));
    DRIVER(cuDevicePrimaryCtxRetain(&context, 0));
    DRIVER(cuCtxSetCurrent(context));
    DRIVER(cuModuleLoadData(&module, add_step));
    DRIVER(cuModuleGetFunction(&function, module, "add_step"));
    for (CUdeviceptr& array : arrays) DRIVER(cuMemAlloc(&array, 4 * sizeof(int)));
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  /// That frees the arrays too.
  ~Session() { cuDevicePrimaryCtxRelease(0); }

  CUresult launch(unsigned threads, CUstream stream = nullptr) {
    void* arguments[] = {arrays, arrays + 1};
    return cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, stream, arguments, nullptr);
  }

  int last_result() const {
    int result = 0;
    DRIVER(cuMemcpyDtoH(&result, arrays[1] + 3 * sizeof result, sizeof result));
    return result;
  }

  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  CUdeviceptr arrays[2] = {};
};

}  // namespace

SCENARIO(kernel_from_ptx_is_checked, finds("out-of-bounds")) {
  mentions("add_step.cu:7");
  mentions("from cuMemAlloc_v2");
  Session session;
  DRIVER(cuMemsetD32(session.arrays[0], 300, 4));
  DRIVER(session.launch(4 + faulty));
  EXPECT(session.last_result() == 305);
}

SCENARIO(copy_of_the_driver_is_checked, finds("out-of-bounds")) {
  mentions("cuMemcpyHtoD_v2 of 20 bytes");
  const Session session;
  const int values[5] = {1, 2, 3, 4, 5};
  DRIVER(cuMemcpyHtoD(session.arrays[0], values, (4 + faulty) * sizeof(int)));
  DRIVER(cuMemcpyDtoD(session.arrays[1], session.arrays[0], 4 * sizeof(int)));
  EXPECT(session.last_result() == 4);
}

SCENARIO(streams_of_the_driver_need_their_events, finds("stream-race")) {
  Session session;
  CUstream first = nullptr, second = nullptr;
  CUevent filled = nullptr;
  DRIVER(cuStreamCreate(&first, CU_STREAM_NON_BLOCKING));
  DRIVER(cuStreamCreate(&second, CU_STREAM_NON_BLOCKING));
  DRIVER(cuEventCreate(&filled, CU_EVENT_DISABLE_TIMING));
  DRIVER(cuMemsetD16Async(session.arrays[0], 1, 8, first));
  DRIVER(cuEventRecord(filled, first));
  if (!faulty) DRIVER(cuStreamWaitEvent(second, filled, 0));
  DRIVER(session.launch(4, second));
  DRIVER(cuStreamSynchronize(second));
  EXPECT(session.last_result() == 0x10006);
}

SCENARIO(variables_and_packed_arguments, runs_clean()) {
  Session session;
  CUdeviceptr step = 0;
  size_t bytes = 0;
  DRIVER(cuModuleGetGlobal(&step, &bytes, session.module, "step"));
  DRIVER(cuMemsetD32(step, 9, bytes / 4));
  DRIVER(cuMemsetD8(session.arrays[0], 0, 16));
  bytes = sizeof session.arrays;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, session.arrays, CU_LAUNCH_PARAM_BUFFER_SIZE,
                   &bytes, CU_LAUNCH_PARAM_END};
  DRIVER(cuLaunchKernel(session.function, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, extra));
  int most_threads = 0, grid = 0, block = 0;
  DRIVER(
      cuFuncGetAttribute(&most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, session.function));
  DRIVER(cuOccupancyMaxPotentialBlockSize(&grid, &block, session.function, nullptr, 0, 0));
  EXPECT(session.last_result() == 9 && most_threads == 1024 && block == 1024);
}

SCENARIO(driver_and_runtime_share_a_context, runs_clean()) {
  const Ints values(4, 7);
  cudaStream_t stream = nullptr;
  CHECK(cudaStreamCreate(&stream));
  CUcontext of_stream = nullptr, current = nullptr;
  CUdevice device = -1;
  CUdeviceptr base = 0;
  unsigned type = 0;
  DRIVER(cuStreamGetCtx(stream, &of_stream));
  DRIVER(cuCtxPushCurrent(of_stream));
  DRIVER(cuCtxGetDevice(&device));
  DRIVER(cuCtxPopCurrent(nullptr));
  DRIVER(cuCtxGetCurrent(&current));
  const auto second = reinterpret_cast<CUdeviceptr>(values.get() + 1);
  DRIVER(cuMemGetAddressRange(&base, nullptr, second));
  DRIVER(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, second));
  EXPECT(device == 0 && current == of_stream && base + 4 == second && type == CU_MEMORYTYPE_DEVICE);
  EXPECT(cuMemAlloc(&base, 0) == CUDA_ERROR_INVALID_VALUE && cudaGetLastError() == cudaSuccess);
}

SCENARIO(driver_refuses_calls_out_of_order, runs_clean()) {
  int count = 0;
  CUdeviceptr pointer = 0;
  CUdevice device = 0;
  const char* name = nullptr;
  EXPECT(cuDeviceGetCount(&count) == CUDA_ERROR_NOT_INITIALIZED);
  DRIVER(cuInit(0));
  EXPECT(cuDeviceGet(&device, 99) == CUDA_ERROR_INVALID_DEVICE);
  EXPECT(cuMemAlloc(&pointer, 8) == CUDA_ERROR_INVALID_CONTEXT);
  EXPECT(cuCtxPopCurrent(nullptr) == CUDA_ERROR_INVALID_CONTEXT);
  Session session;
  CUfunction function = nullptr;
  EXPECT(cuModuleGetFunction(&function, session.module, "absent") == CUDA_ERROR_NOT_FOUND);
  EXPECT(session.launch(2000) == CUDA_ERROR_INVALID_VALUE);
  DRIVER(cuGetErrorName(CUDA_ERROR_NOT_READY, &name));
  EXPECT(std::strcmp(name, "CUDA_ERROR_NOT_READY") == 0);
}

template <class Function>
Function* look_up(const char* name, int version) {
  void* function = nullptr;
  DRIVER(cuGetProcAddress(name, &function, version, CU_GET_PROC_ADDRESS_DEFAULT, nullptr));
  return reinterpret_cast<Function*>(function);
}

SCENARIO(functions_are_found_by_name_and_version, finds("use-after-free")) {
  DRIVER(cuInit(0));
  CUcontext context = nullptr;
  CUdeviceptr pointer = 0;
  DRIVER(look_up<CUresult(CUcontext*, unsigned, CUdevice)>("cuCtxCreate", 3020)(&context, 0, 0));
  DRIVER(look_up<CUresult(CUdeviceptr*, size_t)>("cuMemAlloc", 12000)(&pointer, 8));
  EXPECT(look_up<void()>("cuArrayCreate", 12000) != nullptr &&
         look_up<void()>("cuAbsent", 12000) == nullptr);
  DRIVER(cuCtxDestroy(context));
  if (faulty) cuMemFree(pointer);
}

SCENARIO(driver_call_that_is_lacking, finds("unsupported")) {
  mentions("the simulator lacks the driver call cuArrayCreate_v2");
  const Session session;
  const CUDA_ARRAY_DESCRIPTOR shape{4, 4, CU_AD_FORMAT_FLOAT, 1};
  CUarray array = nullptr;
  if (faulty) cuArrayCreate(&array, &shape);
}
