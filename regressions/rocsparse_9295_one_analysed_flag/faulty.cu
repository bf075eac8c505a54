// One flag says that the matrix was analysed, though an analysis is of one triangle. The second
// triangle then gets the order of the first.
#include <optional>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::TriangularSolveArguments<double, int>;

// The analysis: an order in which each row follows those that it needs.
__global__ void order_rows(Arguments a, int* order) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < a.block_rows) order[i] = a.upper_triangle ? a.block_rows - 1 - i : i;
}

// One thread goes through the rows in that order.
__global__ void solve(Arguments a, const int* order) {
  for (int row = 0; row < a.block_rows; ++row) a.x[row] = a.rhs[row];
  for (int i = 0; i < a.block_rows; ++i) {
    const int row = order[i];
    double pivot = 0;
    for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
      const int column = a.col_ind[k];
      if (column == row) pivot = a.values[k];
      if (a.upper_triangle ? column > row : column < row) a.x[row] -= a.values[k] * a.x[column];
    }
    a.x[row] /= pivot;
  }
}

template <bool Mended>
class Solver {
 public:
  explicit Solver(const Arguments& a) { cudaMalloc(&order_, a.block_rows * sizeof(int)); }
  Solver(const Solver&) = delete;
  ~Solver() { cudaFree(order_); }

  void apply(const Arguments& a) {
    // FAULT: it must be the same triangle too.
    if (!analysed_ || (Mended && *analysed_ != a.upper_triangle))
      order_rows<<<a.block_rows / 64 + 1, 64>>>(a, order_);
    analysed_ = a.upper_triangle;
    solve<<<1, 1>>>(a, order_);
  }

 private:
  int* order_ = nullptr;
  /// Whether it was the upper triangle.
  std::optional<bool> analysed_;
};

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::triangular_solve<double>(name)
      .block_sizes(1, 1)
      .either_triangle()
      .set_up([](const auto& a) { return Solver<Mended>(a); })
      .apply([](auto& solver, const auto& a) { solver.apply(a); });
}

const auto faulty = declare<false>("rocsparse_9295_one_analysed_flag");
const auto mended = declare<true>("rocsparse_9295_one_analysed_flag_mended");

}  // namespace
