#pragma once

#include <cstddef>

namespace warpcheck::kernels {

/// The widest access, up to 16 bytes, that tiles `bytes`.
constexpr std::size_t access_width(std::size_t bytes) {
  return bytes % 16 == 0 ? 16 : bytes % 8 == 0 ? 8 : 4;
}

/// N neighbouring values, which are loaded and stored with the widest accesses that tile them.
template <class T, int N>
struct alignas(access_width(N * sizeof(T))) Packet {
  T value[N];

  __device__ T& operator[](int i) { return value[i]; }
  __device__ const T& operator[](int i) const { return value[i]; }

  __device__ static Packet load(const T* first) { return *reinterpret_cast<const Packet*>(first); }
  __device__ void store(T* first) const { *reinterpret_cast<Packet*>(first) = *this; }
};

}  // namespace warpcheck::kernels
