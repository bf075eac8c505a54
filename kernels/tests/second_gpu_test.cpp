// Spans on a machine with two GPUs, of which GPU 0 is current. This file stands in for the runtime.

#include "device_test.hpp"

namespace {

int memory_of_gpu[2];
bool can_be_peers = false;
bool peer_access = false;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int /*device*/, int /*peer*/) {
  *can = can_be_peers ? 1 : 0;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  *attributes = {.type = cudaMemoryTypeDevice, .device = pointer < &memory_of_gpu[1] ? 0 : 1};
  if (attributes->device == 0 || peer_access)
    attributes->devicePointer = const_cast<void*>(pointer);
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

namespace warpcheck::kernels::tests {
namespace {

TEST(SecondGpu, ItsMemoryIsRefused) {
  peer_access = false;
  for (const bool peers : {false, true}) {
    can_be_peers = peers;
    EXPECT_EQ(device_span(&memory_of_gpu[0], 1).data(), &memory_of_gpu[0]);
    EXPECT_THAT([] { device_span(&memory_of_gpu[1], 1, "x"); },
                throws<WrongMemoryKind>("x is memory of GPU 1, but the current GPU is 0"));
  }
}

TEST(SecondGpu, ItsMemoryIsTakenOncePeerAccessIsEnabled) {
  can_be_peers = peer_access = true;
  EXPECT_EQ(device_span(&memory_of_gpu[1], 1).data(), &memory_of_gpu[1]);
}

}  // namespace
}  // namespace warpcheck::kernels::tests
