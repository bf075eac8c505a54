#include <warpcheck/kernels/block_matrix.hpp>

#include "device/indices.cuh"
#include "device/launch.cuh"

namespace warpcheck::kernels {
namespace {

/// A fault is 2 * row + cause, so that the least one is that of the first row.
enum Cause : unsigned { bad_offsets, bad_column };
constexpr unsigned long long no_fault = ~0ULL;

struct Validation {
  IndexReader row_ptr;
  IndexReader col_ind;
  BlockShape shape;
  unsigned long long* first_fault;
};

/// One thread a block row.
__global__ void find_first_fault(Validation a) {
  const std::int64_t row = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= a.shape.block_rows) return;
  const std::uint64_t blocks = a.shape.blocks;
  const std::uint64_t begin = a.row_ptr[row];
  const std::uint64_t end = a.row_ptr[row + 1];
  if (begin > end || end > blocks || (row == 0 && begin != 0) ||
      (row == a.shape.block_rows - 1 && end != blocks)) {
    atomicMin(a.first_fault, 2 * row + bad_offsets);
    return;
  }
  bool in_range = true;
  for (std::uint64_t block = begin; block < end; ++block) {
    in_range &= a.col_ind[block] < static_cast<std::uint64_t>(a.shape.block_cols);
  }
  if (!in_range) atomicMin(a.first_fault, 2 * row + bad_column);
}

}  // namespace

void BlockPattern::validate(cudaStream_t stream) const {
  if (shape_.block_rows == 0) return;
  DeviceVector<unsigned long long> first_fault(1);
  fill_bytes(first_fault, 0xff, stream);
  launch("validate", find_first_fault, thread_per_item(shape_.block_rows), stream,
         {IndexReader::row_ptr(*this), IndexReader::col_ind(*this), shape_, first_fault.data()});
  const unsigned long long fault = first_fault.to_host(stream)[0];
  if (fault == no_fault) return;
  const int base = shape_.index_base;
  if (fault % 2 == bad_offsets) {
    throw InvalidArgument(sentence("row_ptr is wrong at block row ", fault / 2,
                                   ": it must go from ", base, " to ", shape_.blocks + base,
                                   " and never fall"));
  }
  throw InvalidArgument(sentence("col_ind is wrong in block row ", fault / 2, ": columns must be ",
                                 base, " to ", shape_.block_cols - 1 + base));
}

}  // namespace warpcheck::kernels
