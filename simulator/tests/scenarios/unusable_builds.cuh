// Code that is built so that the simulator cannot check it, and that must therefore never pass.
#pragma once

#include <dlfcn.h>

#include "scenario.cuh"

/// The libraries are builds of one_kernel.cu, and lie beside the program.
inline void fill_from(const char* file) {
  void* const library = dlopen((std::string("$ORIGIN/") + file).c_str(), RTLD_NOW);
  EXPECT(library != nullptr);
  const Ints out(4);
  reinterpret_cast<void (*)(int*, int)>(dlsym(library, "fill_from_library"))(out, 4);
  EXPECT(out.at(3) == 3);
}

SCENARIO(library_without_ptx, finds("unsupported")) {
  mentions("has no PTX for write_indices(int*)");
  mentions("-arch=compute_75");
  fill_from(faulty ? "libkernel_without_ptx.so" : "libkernel.so");
}

SCENARIO(library_with_static_runtime, finds("unsupported").on_gpu_too()) {
  mentions("libkernel_with_static_runtime.so is linked with the static CUDA runtime");
  mentions("-cudart shared");
  fill_from(faulty ? "libkernel_with_static_runtime.so" : "libkernel.so");
}
