// The control entry, as a program that runs case after case uses it.
#pragma once

#include <dlfcn.h>
#include <sys/resource.h>

#include <cmath>
#include <warpcheck/protocol/control.hpp>

#include "scenario.cuh"

inline const warpcheck::protocol::Control& begin_case(uint64_t budget = 1000000,
                                                      uint64_t seed = 1) {
  using Entry = const warpcheck::protocol::Control* (*)();
  const auto entry =
      reinterpret_cast<Entry>(dlsym(RTLD_DEFAULT, warpcheck::protocol::control_symbol));
  const warpcheck::protocol::CaseSettings settings{budget, {seed}};
  entry()->begin_case(&settings);
  return *entry();
}

SCENARIO(named_range_narrows_its_allocation, finds("out-of-bounds").simulated_only()) {
  mentions("offset 32 of y (device memory, 32 bytes)");
  const auto& control = begin_case();
  const Ints memory(64, 0);
  control.name_memory(memory.get() + 3, 32, "y");
  fill<<<1, 8 + faulty>>>(memory.get() + 3, 1);
  control.name_memory(memory.get() + 3, 32, nullptr);
  EXPECT(memory.at(10) == 1 && memory.at(11) == 0 && !control.in_kernel());
}

SCENARIO(case_goes_on_after_a_stray_access, answers("memory-kind").simulated_only()) {
  mentions("offset 0 of x (pageable memory, 4 bytes)");
  const int pageable = 1;
  const Ints out(1, 0);
  begin_case().name_memory(&pageable, sizeof pageable, "x");
  increment<<<1, 1>>>(&pageable, out);
  EXPECT(out.at(0) == 1);
}

SCENARIO(budget_is_for_the_whole_case, finds("hang").simulated_only()) {
  const Ints out(32);
  for (int launch = 0; launch < 2000; ++launch) {
    if (launch == 0 || !faulty) begin_case(100);
    fill<<<1, 32>>>(out, 1);
  }
  EXPECT(out.at(0) == 1);
}

SCENARIO(large_grid_on_a_small_card,
         runs_clean().simulated_only().with("WARPCHECK_MULTIPROCESSORS=4")) {
  begin_case(1000);
  int multiprocessors = 0;
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const Ints out(500 * 32);
  fill<<<500, 32>>>(out, multiprocessors);
  EXPECT(out.at(500 * 32 - 1) == 4);
}

__global__ void divide(const float* in, float* out) { *out = in[0] / in[1]; }

SCENARIO(first_nan_is_located, finds("first-nan").simulated_only()) {
  mentions("div.rn.f32 made the first NaN");
  begin_case();
  const DeviceArray<float> in(std::vector<float>{faulty ? 0 : NAN, 0}), out(1);
  divide<<<1, 1>>>(in, out);
  EXPECT(out.at(0) != out.at(0));
}

__global__ void take_tickets(int* next, int* out) {
  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = atomicAdd(next, 1);
}

SCENARIO(seed_decides_the_schedule, runs_clean().simulated_only()) {
  const auto tickets = [](uint64_t seed) {
    begin_case(1000000, seed);
    const Ints next(1, 0), out(32);
    take_tickets<<<1, 1024>>>(next, out);
    return out.values();
  };
  EXPECT(tickets(1) == tickets(1) && tickets(1) != tickets(2));
}

SCENARIO(memory_stays_flat, runs_clean().simulated_only()) {
  const auto peak_kib_after = [](int cases) {
    for (int i = 0; i < cases; ++i) {
      begin_case();
      cudaStream_t stream = nullptr;
      CHECK(cudaStreamCreate(&stream));
      const Ints in(32 + i % 100, 1), out(32);
      increment<<<1, 32, 0, stream>>>(in, out);
      CHECK(cudaStreamDestroy(stream));
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const long warm = peak_kib_after(5000);
  EXPECT(peak_kib_after(50000) - warm < 512);
}

SCENARIO(undefined_padding_matters_only_if_it_is_used, finds("uninitialized").simulated_only()) {
  mentions("later cudaMemcpy copies it to the host");
  begin_case();
  const Ints padded(32), scratch(32), moved(32);
  fill<<<1, 20>>>(padded, 1);
  increment<<<1, 32>>>(padded, scratch);
  CHECK(cudaMemcpy(moved, scratch, 32 * sizeof(int), cudaMemcpyDeviceToDevice));
  int host[32] = {};
  CHECK(cudaMemcpy(host, moved, (20 + faulty) * sizeof(int), cudaMemcpyDeviceToHost));
  EXPECT(host[19] == 2);
}

SCENARIO(memory_that_piles_up_is_a_leak, finds("warning:leak").simulated_only()) {
  mentions("8 cases have ended without freeing 80 bytes");
  void* workspace = nullptr;
  for (int i = 0; i < 20; ++i) {
    const auto& control = begin_case();
    if (!faulty) CHECK(cudaFree(workspace));
    CHECK(cudaMalloc(&workspace, 10));
    control.end_case();
  }
}
