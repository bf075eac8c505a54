// Host code's own use of pinned and managed memory.
#pragma once

#include <unistd.h>

#include <atomic>

#include "streams.cuh"

/// Zeros, in pinned or managed memory.
class HostInts {
 public:
  enum Kind { pinned, managed };

  HostInts(Kind kind, size_t size) : kind_(kind) {
    const size_t bytes = size * sizeof(int);
    CHECK(kind == pinned ? cudaMallocHost(&data_, bytes) : cudaMallocManaged(&data_, bytes));
    for (size_t i = 0; i < size; ++i) data_[i] = 0;
  }
  HostInts(const HostInts&) = delete;
  HostInts& operator=(const HostInts&) = delete;
  ~HostInts() { kind_ == pinned ? cudaFreeHost(data_) : cudaFree(data_); }
  operator int*() const { return data_; }

 private:
  int* data_ = nullptr;
  Kind kind_;
};

__global__ void count_threads(int* count) { atomicAdd(count, 1); }

SCENARIO(managed_result_read_too_early, finds("stream-race")) {
  mentions("written by kernel count_threads on the default stream");
  mentions("read by host code");
  const HostInts count(HostInts::managed, 1);
  count_threads<<<2, 32>>>(count);
  if (!faulty) CHECK(cudaDeviceSynchronize());
  EXPECT(count[0] == 64);
}

SCENARIO(download_read_after_waiting_for_another_stream, finds("stream-race")) {
  mentions("written by cudaMemcpyAsync on non-blocking stream 1");
  const Stream copier, idle;
  const Ints values(3000, 7);
  const HostInts host(HostInts::pinned, 3000);
  CHECK(cudaMemcpyAsync(host, values, 3000 * sizeof(int), cudaMemcpyDeviceToHost, copier));
  CHECK(cudaStreamSynchronize(faulty ? idle : copier));
  EXPECT(host[2999] == 7);
}

SCENARIO(upload_buffer_refilled_too_early, finds("stream-race")) {
  mentions("written by host code");
  const Stream stream;
  const Ints values(32);
  const HostInts host(HostInts::pinned, 32);
  CHECK(cudaMemcpyAsync(values, host, 32 * sizeof(int), cudaMemcpyHostToDevice, stream));
  EXPECT(host[1] == 0);
  if (!faulty) CHECK(cudaStreamSynchronize(stream));
  host[0] = 1;
  EXPECT(values.at(0) == 0);
}

SCENARIO(host_fills_one_half_while_the_other_is_in_use, finds("stream-race")) {
  constexpr int half = 1500;
  const Stream stream;
  const HostInts host(HostInts::pinned, 2 * half);
  int ends[2] = {};
  const int sent = 9;
  EXPECT(pipe(ends) == 0 && write(ends[1], &sent, sizeof sent) == sizeof sent);
  fill<<<half / 100, 100, 0, stream>>>(host, 1);
  EXPECT(read(ends[0], &host[half], sizeof sent) == sizeof sent);
  host[faulty ? 0 : 2 * half - 1] = 2;
  CHECK(cudaStreamSynchronize(stream));
  EXPECT(host[half - 1] == 1 && host[half] == sent);
}

SCENARIO(host_function_hands_results_over, finds("stream-race")) {
  const Stream stream;
  const HostInts results(HostInts::pinned, 32);
  std::atomic<bool> ready = false;
  const auto announce = [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; };
  if (faulty) CHECK(cudaLaunchHostFunc(stream, announce, &ready));
  if (faulty) CHECK(cudaStreamSynchronize(stream));
  fill<<<1, 32, 0, stream>>>(results, 4);
  if (!faulty) CHECK(cudaLaunchHostFunc(stream, announce, &ready));
  while (!ready) std::this_thread::yield();
  EXPECT(results[31] == 4);
}

__global__ void tell_host(int* flag) {
  __threadfence_system();
  *flag = 1;
}

SCENARIO(kernel_hands_results_over_by_a_flag, runs_clean()) {
  const HostInts results(HostInts::pinned, 32), flag(HostInts::pinned, 1);
  fill<<<1, 32>>>(results, 4);
  tell_host<<<1, 1>>>(flag);
  while (*static_cast<volatile int*>(flag) == 0) std::this_thread::yield();
  EXPECT(results[31] == 4);
}

SCENARIO(copy_within_the_host_waits, runs_clean()) {
  const Stream stream;
  const HostInts from(HostInts::pinned, 32), to(HostInts::pinned, 32);
  from[31] = 5;
  CHECK(cudaMemcpyAsync(to, from, 32 * sizeof(int), cudaMemcpyHostToHost, stream));
  EXPECT(to[31] == 5);
}

SCENARIO(host_reads_freed_managed_memory, finds("use-after-free")) {
  mentions("host code reads offset 4 of");
  int* values = nullptr;
  CHECK(cudaMallocManaged(&values, 2 * sizeof(int)));
  values[1] = 3;
  if (faulty) CHECK(cudaFree(values));
  EXPECT(values[1] == 3);
  if (!faulty) CHECK(cudaFree(values));
}

SCENARIO(one_slot_read_too_early, finds("stream-race")) {
  mentions("offset 8 of");
  const Ints values(1, 7);
  const HostInts slots(HostInts::pinned, 16);
  const volatile int* const seen = slots;
  CHECK(cudaMemcpyAsync(slots + 2, values, sizeof(int), cudaMemcpyDeviceToHost));
  slots[3] = 1;
  EXPECT(seen[1] == 0);
  if (!faulty) CHECK(cudaDeviceSynchronize());
  EXPECT(seen[2] == 7);
}

SCENARIO(result_written_to_a_file_too_early, finds("stream-race")) {
  const HostInts results(HostInts::pinned, 32);
  int ends[2] = {};
  EXPECT(pipe(ends) == 0);
  fill<<<1, 32>>>(results, 4);
  if (!faulty) CHECK(cudaDeviceSynchronize());
  EXPECT(write(ends[1], results, sizeof(int)) == sizeof(int));
}

SCENARIO(registered_memory_read_too_early, finds("stream-race")) {
  std::vector<int> values(4096);
  const Ints out(4096);
  CHECK(cudaHostRegister(values.data(), values.size() * sizeof(int), 0));
  fill<<<32, 128>>>(values.data(), 4);
  increment<<<32, 128>>>(values.data(), out);
  if (!faulty) CHECK(cudaDeviceSynchronize());
  EXPECT(values[2048] == 4 && out.at(2048) == 5);
  CHECK(cudaHostUnregister(values.data()));
}

SCENARIO(copy_overruns_a_host_vector, finds("out-of-bounds").on_gpu_too()) {
  mentions(
      "offset 40 of a block from new or malloc (pageable memory, 400 bytes), so the call runs 4 "
      "bytes past its end");
  const std::vector<int> values = counting(100);
  const Ints copy(91);
  CHECK(cudaMemcpy(copy, &values[10], (90 + faulty) * sizeof(int), cudaMemcpyHostToDevice));
  EXPECT(copy.at(89) == 99);
}
