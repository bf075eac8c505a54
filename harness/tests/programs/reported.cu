// Subjects with one verdict of each sort, for the tests of the reports. Those look for the comments
// at the ends of lines.
#include <stdexcept>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread for each entry of y. With `faulty`, the last entry of a 2x3 block is left out.
__global__ void multiply(Arguments a, bool faulty) {
  const int i = static_cast<int>(blockIdx.x);
  double sum = 0;
  for (int k = a.row_ptr[i / a.n_var]; k < a.row_ptr[i / a.n_var + 1]; ++k) {
    for (int j = 0; j < a.n_eqn; ++j) {
      if (faulty && a.n_var == 2 && a.n_eqn == 3 && i % 2 == 1 && j == 2) continue;
      sum += a.values[(k * a.n_var + i % a.n_var) * a.n_eqn + j] * a.x[a.col_ind[k] * a.n_eqn + j];
    }
  }
  a.y[i] = sum;  // stores y
}

__global__ void clear(double* x) {
  *x = 0;  // stores x
}

void launch(const Arguments& a, bool faulty = false) {
  multiply<<<a.block_rows * a.n_var, 1>>>(a, faulty);
}

auto small(const char* name) {
  return warpcheck::spmv<double, int>(name).block_sizes(1, 3).sizes(1, 4).row_lengths(0, 8);
}

const auto right = small("right").run([](const auto& a) { launch(a); });

const auto on_gpu_only = small("on_gpu_only").needs_gpu().run([](const auto& a) { launch(a); });

const auto short_of_a_column =
    small("short_of_a_column").run([](const auto& a) { launch(a, true); });

const auto clears_x = small("clears_x").run([](const auto& a) {
  launch(a);
  clear<<<1, 1>>>(const_cast<double*>(a.x));
});

const auto mislabels = small("mislabels").run([](const auto& a) {
  cudaMemcpy(a.y, a.x, sizeof(double), cudaMemcpyHostToDevice);  // copies
  launch(a);
});

const auto awkward = small("<b>&\"a, b\": 100% $(x)").run([](const auto& a) {
  if (a.block_rows == 3)
    throw std::runtime_error("</pre><script>x</script>]]>\a\xff\uFFFF\n::warning::forged");
  launch(a);
});

}  // namespace
