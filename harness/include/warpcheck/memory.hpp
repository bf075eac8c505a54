#pragma once

namespace warpcheck {

/// A kind of memory or, joined with |, a set of kinds.
enum class Memory : unsigned {
  pageable = 1,    ///< malloc, new
  pinned = 2,      ///< cudaMallocHost
  registered = 4,  ///< cudaHostRegister
  managed = 8,     ///< cudaMallocManaged
  device = 16,     ///< cudaMalloc
};

constexpr Memory operator|(Memory a, Memory b) {
  return static_cast<Memory>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

constexpr bool includes(Memory set, Memory kind) {
  return (static_cast<unsigned>(set) & static_cast<unsigned>(kind)) != 0;
}

/// Every kind that a kernel can touch.
inline constexpr Memory kernel_memory =
    Memory::pinned | Memory::registered | Memory::managed | Memory::device;
inline constexpr Memory any_memory = kernel_memory | Memory::pageable;

}  // namespace warpcheck
