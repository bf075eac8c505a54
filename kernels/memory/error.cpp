#include <warpcheck/kernels/error.hpp>

#include "memory/arguments.hpp"

namespace warpcheck::kernels {
namespace {

const char* advice_on(cudaError_t code) {
  return code != cudaErrorUnsupportedPtxVersion
             ? ""
             : " The driver is older than the toolkit: update it, or add your card's number to "
               "CMAKE_CUDA_ARCHITECTURES";
}

}  // namespace

CudaError::CudaError(cudaError_t code, std::string_view call)
    : Error(sentence(call, " failed with ", cudaGetErrorName(code), ": ", cudaGetErrorString(code),
                     advice_on(code))),
      code_(code) {}

Breakdown::Breakdown(Cause cause, std::int64_t block_row)
    : Error(sentence(
          "block row ", block_row,
          cause == Cause::missing_diagonal
              ? " has no diagonal block, but the preconditioner needs one stored in every row"
              : " has a zero pivot, and the preconditioner does not pivot; "
                "reorder or shift the matrix")),
      cause_(cause),
      block_row_(block_row) {}

}  // namespace warpcheck::kernels
