// Block cyclic reduction, into which one fault at a time can be put.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/dense_blocks.cuh"
#include "../common/device_array.hpp"

namespace corpus {
namespace {

using Arguments = warpcheck::BlockTridiagonalArguments<double>;

enum class Fault {
  none,
  commutes_blocks,
  lacks_barrier,  ///< Between the levels of the way back.
  uses_corners,
  takes_n_for_stride,
  takes_one_equation_a_thread,
  ignores_block_order,
  ignores_interleaving,
};

/// A system's own copy, with row-major blocks.
struct Equations {
  int m;
  double* data;

  __host__ __device__ int size() const { return m * (3 * m + 1); }
  __device__ double* side(int i, int direction) const {
    return data + i * size() + (direction + 1) * m * m;
  }
  __device__ double* diag(int i) const { return side(i, 0); }
  __device__ double* rhs(int i) const { return side(i, 2); }
};

/// Takes from equation i its neighbour j.
__device__ void eliminate(Equations e, int i, int j, Fault fault) {
  const int m = e.m;
  const int direction = j < i ? -1 : 1;
  double* const side = e.side(i, direction);
  double factor[largest_block * largest_block];
  for (int k = 0; k < m * m; ++k) factor[k] = e.diag(j)[k];
  invert(m, factor);
  fault == Fault::commutes_blocks ? multiply(m, m, factor, side, factor)
                                  : multiply(m, m, side, factor, factor);
  subtract_product(m, m, factor, e.side(j, -direction), e.diag(i));
  subtract_product(m, 1, factor, e.rhs(j), e.rhs(i));
  for (int k = 0; k < m * m; ++k) side[k] = 0;
  subtract_product(m, m, factor, e.side(j, direction), side);
}

// One thread block for each system.
__global__ void solve(Arguments a, bool interleaved, double* copies, Fault fault) {
  const int m = a.n_var;
  const Equations e{m, copies + blockIdx.x * a.n * Equations{m, nullptr}.size()};
  const int stride = fault == Fault::takes_n_for_stride ? a.n : a.stride;
  const auto place = [&](int i) {
    return interleaved && fault != Fault::ignores_interleaving ? i * stride + blockIdx.x
           : interleaved                                       ? blockIdx.x * a.n + i
                                                               : blockIdx.x * stride + i;
  };
  for (int i = threadIdx.x; i < a.n; i += blockDim.x) {
    const bool mirrored = a.column_major && fault != Fault::ignores_block_order;
    const double outside = fault == Fault::uses_corners ? 0 * a.lower[place(0) * m * m] : 0;
    for (int k = 0; k < m * m; ++k) {
      const int from = place(i) * m * m + (mirrored ? k % m * m + k / m : k);
      e.side(i, -1)[k] = i > 0 ? a.lower[from] : 0;
      e.diag(i)[k] = a.diag[from] + outside;
      e.side(i, 1)[k] = i + 1 < a.n ? a.upper[from] : 0;
    }
    for (int k = 0; k < m; ++k) e.rhs(i)[k] = a.rhs[place(i) * m + k];
  }
  int gap = 1;
  for (; 2 * gap <= a.n; gap *= 2) {
    __syncthreads();
    for (int i = 2 * gap * (threadIdx.x + 1) - 1; i < a.n; i += 2 * gap * blockDim.x) {
      eliminate(e, i, i - gap, fault);
      if (i + gap < a.n) eliminate(e, i, i + gap, fault);
      if (fault == Fault::takes_one_equation_a_thread) break;
    }
  }
  for (const int top = gap; gap > 0; gap /= 2) {
    if (gap == top || fault != Fault::lacks_barrier) __syncthreads();
    for (int i = gap * (2 * threadIdx.x + 1) - 1; i < a.n; i += 2 * gap * blockDim.x) {
      if (i >= gap) subtract_product(m, 1, e.side(i, -1), e.rhs(i - gap), e.rhs(i));
      if (i + gap < a.n) subtract_product(m, 1, e.side(i, 1), e.rhs(i + gap), e.rhs(i));
      factor_block(m, e.diag(i));
      solve_block(m, e.diag(i), e.rhs(i), 1);
      for (int k = 0; k < m; ++k) a.x[place(i) * m + k] = e.rhs(i)[k];
    }
  }
}

auto blocks(const std::string& name, int largest = 1) {
  return warpcheck::block_tridiagonal<double>("block_tridiagonal_" + name).block_sizes(1, largest);
}

void put(Fault fault, warpcheck::BlockTridiagonalDeclaration<double> contract,
         bool interleaved = false) {
  contract.run([=](const Arguments& a) {
    const DeviceArray<double> copies(a.batch * a.n * Equations{a.n_var, nullptr}.size());
    solve<<<a.batch, 32>>>(a, interleaved, copies.data(), fault);
  });
}

[[maybe_unused]] const bool declared = [] {
  put(Fault::none, blocks("twin", 4).any_block_order().any_stride().ignores_corners());
  put(Fault::none, blocks("interleaved_twin", 2).sizes(1, 100).interleaved().any_stride(), true);
  put(Fault::commutes_blocks, blocks("commuted", 2));
  put(Fault::lacks_barrier, blocks("no_barrier"));
  put(Fault::uses_corners, blocks("corners").ignores_corners());
  put(Fault::takes_n_for_stride, blocks("stride").any_stride());
  put(Fault::takes_one_equation_a_thread, blocks("long_system"));
  put(Fault::ignores_block_order, blocks("block_order", 2).any_block_order());
  put(Fault::ignores_interleaving, blocks("interleaving").interleaved(), true);
  return true;
}();

}  // namespace
}  // namespace corpus
