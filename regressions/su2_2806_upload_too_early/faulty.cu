// The values go to the device when the product is set up, and a flag then says that they are there.
// The host may still change them before the first product.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread per row.
__global__ void multiply(Arguments a) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) sum += a.values[k] * a.x[a.col_ind[k]];
  a.y[row] = sum;
}

template <bool Mended>
class Product {
 public:
  explicit Product(const Arguments& a) {
    cudaMalloc(&values_, a.blocks * sizeof(double));
    upload(a);
  }
  Product(const Product&) = delete;
  ~Product() { cudaFree(values_); }

  void update(const Arguments& a) {
    // FAULT: before the first product, the values of the set-up are taken to be fresh.
    if (Mended || used_) upload(a);
  }

  void apply(Arguments a) {
    used_ = true;
    a.values = values_;
    multiply<<<a.block_rows / 64 + 1, 64>>>(a);
  }

 private:
  void upload(const Arguments& a) {
    cudaMemcpy(values_, a.values, a.blocks * sizeof(double), cudaMemcpyHostToDevice);
  }

  double* values_ = nullptr;
  bool used_ = false;
};

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name)
      .block_sizes(1, 1)
      .accepts("values", warpcheck::Memory::pageable)
      .set_up([](const auto& a) { return Product<Mended>(a); })
      .update([](auto& product, const auto& a) { product.update(a); })
      .apply([](auto& product, const auto& a) { product.apply(a); });
}

const auto faulty = declare<false>("su2_2806_upload_too_early");
const auto mended = declare<true>("su2_2806_upload_too_early_mended");

}  // namespace
