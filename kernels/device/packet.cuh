#pragma once

#include <cstddef>
#include <type_traits>

namespace warpcheck::kernels {

/// The widest access, up to 16 bytes, that tiles `bytes`.
constexpr std::size_t access_width(std::size_t bytes) {
  return bytes % 16 == 0 ? 16 : bytes % 8 == 0 ? 8 : 4;
}

// Read-only loads that have the L2 cache fetch the whole 128-byte line.

__device__ inline void load_with_line(const float* from, float& to) {
  asm volatile("ld.global.nc.L2::128B.f32 %0, [%1];" : "=f"(to) : "l"(from));
}
__device__ inline void load_with_line(const float2* from, float2& to) {
  asm volatile("ld.global.nc.L2::128B.v2.f32 {%0, %1}, [%2];" : "=f"(to.x), "=f"(to.y) : "l"(from));
}
__device__ inline void load_with_line(const float4* from, float4& to) {
  asm volatile("ld.global.nc.L2::128B.v4.f32 {%0, %1, %2, %3}, [%4];"
               : "=f"(to.x), "=f"(to.y), "=f"(to.z), "=f"(to.w)
               : "l"(from));
}
__device__ inline void load_with_line(const double* from, double& to) {
  asm volatile("ld.global.nc.L2::128B.f64 %0, [%1];" : "=d"(to) : "l"(from));
}
__device__ inline void load_with_line(const double2* from, double2& to) {
  asm volatile("ld.global.nc.L2::128B.v2.f64 {%0, %1}, [%2];" : "=d"(to.x), "=d"(to.y) : "l"(from));
}

__device__ inline void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

/// N neighbouring values, which are loaded and stored with the widest accesses that tile them.
template <class T, int N>
struct alignas(access_width(N * sizeof(T))) Packet {
  T value[N];

  __device__ T& operator[](int i) { return value[i]; }
  __device__ const T& operator[](int i) const { return value[i]; }

  __device__ static Packet load(const T* first) { return *reinterpret_cast<const Packet*>(first); }
  __device__ void store(T* first) const { *reinterpret_cast<Packet*>(first) = *this; }

  /// For memory that the launch does not write.
  __device__ static Packet load_constant(const T* first) {
    return load_by(first, [](const auto* from, auto& to) { to = __ldg(from); });
  }

  /// The same, for an array that the launch goes through from end to end.
  __device__ static Packet load_streaming(const T* first) {
    return load_by(first, [](const auto* from, auto& to) { load_with_line(from, to); });
  }

  /// `sum` plus the inner product.
  __device__ T dot(const Packet& other, T sum) const {
#pragma unroll
    for (int i = 0; i < N; ++i) sum += value[i] * other[i];
    return sum;
  }

 private:
  template <class Load>
  __device__ static Packet load_by(const T* first, const Load& load_one) {
    using Floats = std::conditional_t<alignof(Packet) == 8, float2, float4>;
    using Vector = std::conditional_t<std::is_same_v<T, float>, Floats, double2>;
    using Access = std::conditional_t<alignof(Packet) == sizeof(T), T, Vector>;
    constexpr int step = alignof(Packet) / sizeof(T);
    Packet packet;
#pragma unroll
    for (int i = 0; i < N; i += step) {
      load_one(reinterpret_cast<const Access*>(first + i), reinterpret_cast<Access&>(packet[i]));
    }
    return packet;
  }
};

}  // namespace warpcheck::kernels
