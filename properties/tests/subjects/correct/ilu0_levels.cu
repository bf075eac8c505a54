// A correct block ILU0: scheduled by levels, with inverted diagonal blocks, as an object.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/dense_blocks.cuh"
#include "../common/levels.hpp"

namespace corpus {
namespace {

template <class T>
using Arguments = warpcheck::Ilu0Arguments<T, int>;

constexpr int threads = 64;

// Here and below, one thread for each row of a level.
template <class T>
__global__ void factor_level(Arguments<T> a, T* lu, const int* rows, int count, unsigned* broken) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int row = rows[index];
  const int n = a.n_var;
  const auto block = [&](int k) { return lu + std::size_t(k) * n * n; };
  int k = a.row_ptr[row];
  for (; a.col_ind[k] < row; ++k) {
    const int above = a.col_ind[k];
    const int pivot = find_block(a, above, above);
    multiply(n, n, block(k), block(pivot), block(k));
    for (int u = pivot + 1; u < a.row_ptr[above + 1]; ++u) {
      const int target = find_block(a, row, a.col_ind[u]);
      if (target >= 0) subtract_product(n, n, block(k), block(u), block(target));
    }
  }
  if (!invert(n, block(k))) atomicMin(broken, row);
}

template <class T>
__global__ void solve_level(Arguments<T> a, const T* lu, const int* rows, int count, bool lower) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int row = rows[index];
  const int n = a.n_var;
  T* const x = a.x + row * n;
  for (int i = 0; i < n && lower; ++i) x[i] = a.relaxation * a.rhs[row * n + i];
  int k = lower ? a.row_ptr[row] : a.row_ptr[row + 1] - 1;
  for (; a.col_ind[k] != row; k += lower ? 1 : -1) {
    subtract_product(n, 1, lu + std::size_t(k) * n * n, a.x + a.col_ind[k] * n, x);
  }
  if (!lower) multiply(n, 1, lu + std::size_t(k) * n * n, x, x);
}

template <class T>
class LevelScheduled {
 public:
  explicit LevelScheduled(const Arguments<T>& a) : lu_(std::size_t(a.blocks) * a.n_var * a.n_var) {
    const auto row_ptr = to_host(a.row_ptr, a.block_rows + 1, a.stream);
    const auto col_ind = to_host(a.col_ind, a.blocks, a.stream);
    for (int row = 0; row < a.block_rows; ++row) {
      if (!std::binary_search(col_ind.data() + row_ptr[row], col_ind.data() + row_ptr[row + 1],
                              row)) {
        throw std::invalid_argument("no diagonal block in row " + std::to_string(row));
      }
    }
    lower_ = Levels(level_of_each_row(row_ptr, col_ind, Triangle::lower), a.stream);
    upper_ = Levels(level_of_each_row(row_ptr, col_ind, Triangle::upper), a.stream);
    factor(a);
  }

  void factor(const Arguments<T>& a) {
    copy(lu_.data(), a.values, lu_.size(), a.stream);
    broken_.fill_bytes(0xff, a.stream);
    lower_.for_each([&](const int* rows, int count) {
      factor_level<<<blocks_for(count, threads), threads, 0, a.stream>>>(a, lu_.data(), rows, count,
                                                                         broken_.data());
    });
    const unsigned row = to_host(broken_.data(), 1, a.stream)[0];
    if (row != ~0U) throw std::domain_error("zero pivot in row " + std::to_string(row));
  }

  void apply(const Arguments<T>& a) const {
    for (const bool lower : {true, false}) {
      (lower ? lower_ : upper_).for_each([&](const int* rows, int count) {
        solve_level<<<blocks_for(count, threads), threads, 0, a.stream>>>(a, lu_.data(), rows,
                                                                          count, lower);
      });
    }
  }

 private:
  DeviceArray<T> lu_;
  DeviceArray<unsigned> broken_{1};
  Levels lower_;
  Levels upper_;
};

template <class T>
warpcheck::Subject declare(const char* name) {
  return warpcheck::ilu0<T, int>(name)
      .short_sweep()
      .relaxation()
      .in_place_or_not()
      .any_stream()
      .refuses_missing_diagonal()
      .refuses_zero_pivot()
      .set_up([](const auto& a) { return LevelScheduled<T>(a); })
      .update([](auto& ilu, const auto& a) { ilu.factor(a); })
      .apply([](auto& ilu, const auto& a) { ilu.apply(a); });
}

const auto in_float = declare<float>("ilu0_levels_f32");
const auto in_double = declare<double>("ilu0_levels_f64");

}  // namespace
}  // namespace corpus
