// How fast the simulator is with every check on, in CPU time:
//
//   warpcheck run -- warpcheck-simulator-bench
//
// The peer is the same product in a host loop. Run directly on a GPU it gives the hardware's rates.
#include <cuda_runtime.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace {

constexpr int block_size = 5;
constexpr int blocks_per_row = 4;
constexpr int threads = 128;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "warpcheck-simulator-bench: %s\n", cudaGetErrorName(status));
  std::exit(1);
}

template <class T>
class Upload {
 public:
  explicit Upload(const std::vector<T>& host) {
    check(cudaMalloc(&data_, host.size() * sizeof(T)));
    check(cudaMemcpy(data_, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload() { check(cudaFree(data_)); }
  operator T*() const { return data_; }

 private:
  T* data_ = nullptr;
};

/// One thread for each value of y.
__global__ void multiply(int rows, int n, const int* row_ptr, const int* col_ind,
                         const double* values, const double* x, double* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows * n) return;
  double sum = 0;
  for (int k = row_ptr[i / n]; k < row_ptr[i / n + 1]; ++k) {
    for (int j = 0; j < n; ++j) sum += values[(k * n + i % n) * n + j] * x[col_ind[k] * n + j];
  }
  y[i] = sum;
}

/// Allocates and uploads five arrays, launches, downloads y, and frees.
class SpmvCase {
 public:
  explicit SpmvCase(int rows)
      : rows_(rows),
        values_(size_t{1} * rows * blocks_per_row * block_size * block_size, 1),
        x_(size_t{1} * rows * block_size, 2),
        y_(x_.size()) {
    for (int row = 0; row <= rows; ++row) row_ptr_.push_back(row * blocks_per_row);
    for (int k = 0; k < rows * blocks_per_row; ++k)
      col_ind_.push_back((k / blocks_per_row + 3 * (k % blocks_per_row)) % rows);
  }

  void run() {
    const Upload<int> row_ptr(row_ptr_), col_ind(col_ind_);
    const Upload<double> values(values_), x(x_), y(y_);
    multiply<<<(rows_ * block_size + threads - 1) / threads, threads>>>(rows_, block_size, row_ptr,
                                                                        col_ind, values, x, y);
    check(cudaGetLastError());
    check(cudaMemcpy(y_.data(), y, y_.size() * sizeof(double), cudaMemcpyDeviceToHost));
    if (y_.back() != 2 * blocks_per_row * block_size) check(cudaErrorUnknown);
  }

  /// The same product in a plain loop.
  [[gnu::noinline]] void run_on_host() {
    const int n = n_;
    for (int i = 0; i < rows_ * n; ++i) {
      double sum = 0;
      for (int k = row_ptr_[i / n]; k < row_ptr_[i / n + 1]; ++k) {
        for (int j = 0; j < n; ++j)
          sum += values_[(k * n + i % n) * n + j] * x_[col_ind_[k] * n + j];
      }
      y_[i] = sum;
    }
    if (y_.back() != 2 * blocks_per_row * block_size) check(cudaErrorUnknown);
  }

 private:
  int rows_;
  /// The loop knows it no earlier than the kernel does.
  volatile int n_ = block_size;
  std::vector<int> row_ptr_, col_ind_;
  std::vector<double> values_, x_, y_;
};

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

template <class Run>
double seconds_of(const Run& run) {
  run();
  const double start = cpu_seconds();
  long runs = 0;
  for (long batch = 1; cpu_seconds() - start < 1; runs += batch, batch += batch < 256 ? batch : 0) {
    for (long i = 0; i < batch; ++i) run();
  }
  return (cpu_seconds() - start) / static_cast<double>(runs);
}

void measure(int rows) {
  SpmvCase spmv(rows);
  const double on_host = seconds_of([&] { spmv.run_on_host(); });
  const double seconds = seconds_of([&] { spmv.run(); });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%10d %12.1f %12.3f %10.1f %12.1f\n", rows, 1 / seconds, 1e6 * seconds / rows,
              static_cast<double>(usage.ru_maxrss) / 1024, seconds / on_host);
}

}  // namespace

int main() {
  std::printf("%10s %12s %12s %10s %12s\n", "block rows", "cases/s", "us/row", "peak MiB",
              "host loops");
  // Each size has a process of its own, and so its own peak.
  for (const int rows : {16, 160, 1600, 16000, 160000}) {
    std::fflush(stdout);
    if (fork() == 0) {
      measure(rows);
      return 0;
    }
    int status = 0;
    if (wait(&status) < 0 || status != 0) return 1;
  }
  return 0;
}
