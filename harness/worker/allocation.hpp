// Memory of each kind.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <stdexcept>
#include <string>

#include "model/contract.hpp"

namespace warpcheck {

/// "cudaErrorInvalidValue (invalid argument)".
std::string describe(cudaError_t error);

/// Throws std::runtime_error unless one of the harness's own calls succeeded.
void require(cudaError_t error, const char* call);

class Allocation {
 public:
  /// Aligned as cudaMalloc aligns, or for pageable memory as malloc does. Pageable and registered
  /// memory end at a page that cannot be touched, when `bytes` is a multiple of the alignment.
  Allocation(Memory kind, std::size_t bytes);
  ~Allocation();
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  static std::size_t alignment(Memory kind) { return kind == Memory::pageable ? 16 : 256; }

  std::uint8_t* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool in_forbidden_page(const void* address) const;

  /// Both are done when they return. A copy to the host is ordered after the work in `stream`.
  void write(std::size_t at, const std::uint8_t* from, std::size_t bytes) const;
  void read(std::size_t at, std::uint8_t* to, std::size_t bytes, cudaStream_t stream) const;

 private:
  void map_pages();

  Memory kind_;
  std::size_t size_;
  std::uint8_t* data_ = nullptr;
  std::uint8_t* mapping_ = nullptr;
  std::size_t mapped_ = 0;
};

}  // namespace warpcheck
