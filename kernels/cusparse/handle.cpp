#include "cusparse/calls.hpp"

namespace warpcheck::kernels::cusparse {

Handle::Handle()
    : handle_(make<Owner<cusparseHandle_t, cusparseDestroy>>("cusparseCreate", cusparseCreate)) {}

cusparseContext* Handle::on(cudaStream_t stream) const {
  check(cusparseSetStream(handle_.get(), stream), "cusparseSetStream");
  return handle_.get();
}

}  // namespace warpcheck::kernels::cusparse
