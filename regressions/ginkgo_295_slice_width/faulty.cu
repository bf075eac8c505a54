// The widths of the slices of sliced ELL are found by a launch whose thread blocks step by a warp,
// not by a slice. The first slice comes out right, and so does any matrix of even rows.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;
constexpr int slice_height = 64;

// One thread block per slice, and one thread per row.
template <bool Mended>
__global__ void find_widths(Arguments a, int* widths) {
  // FAULT: slice s begins at row 64 s.
  const int row = blockIdx.x * (Mended ? slice_height : 32) + threadIdx.x;
  if (row < a.block_rows) atomicMax(&widths[blockIdx.x], a.row_ptr[row + 1] - a.row_ptr[row]);
}

// Each thread copies its row into the slice, and multiplies by the copy.
__global__ void multiply_slice(Arguments a, int first_row, double* slice) {
  const int row = first_row + threadIdx.x;
  if (row >= a.block_rows) return;
  const int first = a.row_ptr[row];
  const int length = a.row_ptr[row + 1] - first;
  for (int k = 0; k < length; ++k) slice[k * slice_height + threadIdx.x] = a.values[first + k];
  double sum = 0;
  for (int k = 0; k < length; ++k)
    sum += slice[k * slice_height + threadIdx.x] * a.x[a.col_ind[first + k]];
  a.y[row] = sum;
}

template <bool Mended>
void launch(const Arguments& a) {
  const int slices = (a.block_rows - 1) / slice_height + 1;
  int* widths = nullptr;
  cudaMalloc(&widths, slices * sizeof(int));
  cudaMemset(widths, 0, slices * sizeof(int));
  find_widths<Mended><<<slices, slice_height>>>(a, widths);
  for (int s = 0; s < slices; ++s) {
    int width = 0;
    cudaMemcpy(&width, widths + s, sizeof(int), cudaMemcpyDeviceToHost);
    double* slice = nullptr;
    cudaMalloc(&slice, sizeof(double) * width * slice_height);
    multiply_slice<<<1, slice_height>>>(a, s * slice_height, slice);
    cudaFree(slice);
  }
  cudaFree(widths);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name).block_sizes(1, 1).sizes(1, 5000).run(launch<Mended>);
}

const auto faulty = declare<false>("ginkgo_295_slice_width");
const auto mended = declare<true>("ginkgo_295_slice_width_mended");

}  // namespace
