// A kernel that NVRTC compiles, and the driver API launches.
#include <cuda.h>
#include <nvrtc.h>

#include "scenario.cuh"

SCENARIO(kernel_from_nvrtc_is_checked, finds("out-of-bounds")) {
  mentions("number.cu:1");
  constexpr const char* source =
      R"(extern "C" __global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; })";
  const char* const flags[] = {"-arch=compute_75", "-lineinfo"};
  nvrtcProgram program = nullptr;
  size_t size = 0;
  EXPECT(nvrtcCreateProgram(&program, source, "number.cu", 0, nullptr, nullptr) == NVRTC_SUCCESS);
  EXPECT(nvrtcCompileProgram(program, 2, flags) == NVRTC_SUCCESS);
  nvrtcGetPTXSize(program, &size);
  std::string ptx(size, '\0');
  nvrtcGetPTX(program, ptx.data());
  nvrtcDestroyProgram(&program);

  const Ints numbers(4);
  int* out = numbers;
  void* arguments[] = {&out};
  CUmodule module = nullptr;
  CUfunction number = nullptr;
  EXPECT(cuModuleLoadData(&module, ptx.c_str()) == CUDA_SUCCESS);
  EXPECT(cuModuleGetFunction(&number, module, "number") == CUDA_SUCCESS);
  cuLaunchKernel(number, 1, 1, 1, 4 + faulty, 1, 1, 0, nullptr, arguments, nullptr);
  EXPECT(numbers.at(3) == 3);
}
