// The host-side support that a library of kernels would have of its own.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

namespace corpus {

inline void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorName(error));
}

inline unsigned blocks_for(std::size_t items, std::size_t per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

template <class T>
void copy(T* to, const T* from, std::size_t size, cudaStream_t stream = nullptr) {
  if (size > 0) check(cudaMemcpyAsync(to, from, size * sizeof(T), cudaMemcpyDefault, stream));
}

template <class T>
std::vector<T> to_host(const T* data, std::size_t size, cudaStream_t stream = nullptr) {
  std::vector<T> host(size);
  copy(host.data(), data, size, stream);
  check(cudaStreamSynchronize(stream));
  return host;
}

/// Its release waits for the device, as cudaFree does.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t size = 0) : size_(size) {
    void* data = nullptr;
    if (size > 0) check(cudaMalloc(&data, size * sizeof(T)));
    data_.reset(static_cast<T*>(data));
  }

  DeviceArray(const T* from, std::size_t size, cudaStream_t stream = nullptr) : DeviceArray(size) {
    copy(data(), from, size, stream);
  }

  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

  void fill_bytes(int byte, cudaStream_t stream = nullptr) const {
    check(cudaMemsetAsync(data(), byte, size_ * sizeof(T), stream));
  }

 private:
  struct Free {
    void operator()(T* data) const { cudaFree(data); }
  };

  std::unique_ptr<T, Free> data_;
  std::size_t size_;
};

}  // namespace corpus
