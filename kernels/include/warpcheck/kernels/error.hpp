// What the kernel library throws. A call that refuses an argument has launched nothing with it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <cuda_runtime_api.h>

namespace warpcheck::kernels {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A size, a length or an index that the call does not accept.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// Host memory where device memory is needed, or the reverse.
class WrongMemoryKind : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

/// A valid problem that lies outside what the library, or cuSPARSE, can do.
class Unsupported : public Error {
 public:
  using Error::Error;
};

class CudaError : public Error {
 public:
  CudaError(cudaError_t code, std::string_view call);
  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

/// The matrix lacks a diagonal block, or its preconditioner would need pivoting.
class Breakdown : public Error {
 public:
  enum class Cause { missing_diagonal, zero_pivot };

  Breakdown(Cause cause, std::int64_t block_row);
  Cause cause() const { return cause_; }
  /// The first block row that shows it, counted from 0 whatever the index base.
  std::int64_t block_row() const { return block_row_; }

 private:
  Cause cause_;
  std::int64_t block_row_;
};

/// Throws CudaError, naming `call`, unless `code` is cudaSuccess.
inline void check_cuda(cudaError_t code, std::string_view call) {
  if (code != cudaSuccess) throw CudaError(code, call);
}

}  // namespace warpcheck::kernels
