// What a subject promises to handle. Generation and shrinking stay inside it.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <type_traits>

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

enum class Scalar { f32, f64, i32, i64, u32, u64 };

template <class T>
constexpr Scalar scalar_of() {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "values are float or double, and indices are integers of 32 or 64 bits");
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
  if constexpr (std::is_signed_v<T>) return sizeof(T) == 4 ? Scalar::i32 : Scalar::i64;
  return sizeof(T) == 4 ? Scalar::u32 : Scalar::u64;
}

/// Both ends belong to it.
struct Range {
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  std::int64_t lo = 0;
  std::int64_t hi = unlimited;

  constexpr bool contains(std::int64_t value) const { return lo <= value && value <= hi; }
};

/// Limits and features go by the name of the call that declares them.
struct Contract {
  std::string operation;
  Scalar value = Scalar::f64;
  Scalar index = Scalar::i32;
  std::set<std::int64_t> block_sizes;
  std::map<std::string, Range> limits;
  std::set<std::string> features;
  Memory accepted = Memory::device;
  std::map<std::string, Memory> accepted_by_argument;

  bool has(const char* feature) const { return features.count(feature) != 0; }

  Range limit(const char* name) const {
    const auto found = limits.find(name);
    return found == limits.end() ? Range{} : found->second;
  }

  Memory accepts(const std::string& argument) const {
    const auto found = accepted_by_argument.find(argument);
    return found == accepted_by_argument.end() ? accepted : found->second;
  }
};

}  // namespace warpcheck
