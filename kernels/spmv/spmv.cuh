// Planning and launching a block SpMV. Each precision has a source file of its own, so that the
// driver compiles only the one that a program uses.
#pragma once

#include <algorithm>

#include <warpcheck/kernels/spmv.hpp>

#include "spmv/multiply.cuh"

namespace warpcheck::kernels::spmv_kernel {

inline constexpr int usual_threads = 256;
/// How often a thread fills its loads in flight, if its CTA's rows have the average length.
inline constexpr int usual_rounds = 2;
inline constexpr int max_shared_bytes = 32 << 10;

/// The widest piece that divides a block's row, and that both arrays are aligned for.
template <class T>
int piece_width(const BlockShape& shape, const T* values, const T* x) {
  if (shape.layout == BlockLayout::column_major) return 1;
  for (int width = max_width; width > 1; --width) {
    const std::size_t access = access_width(width * sizeof(T));
    if (shape.n_eqn % width == 0 && is_aligned(values, access) && is_aligned(x, access)) {
      return width;
    }
  }
  return 1;
}

inline int cta_threads(const Plan& plan) {
  return whole_warps(plan.slots * plan.block_pieces.value);
}

template <class T>
Plan make_plan(const BlockShape& shape, int width) {
  using std::int64_t;
  const int64_t depth = pieces_in_flight(width * sizeof(T));
  const int64_t row_pieces = shape.n_eqn / width;
  const int64_t block_pieces = shape.n_var * row_pieces;
  const int64_t useful_slots =
      std::max(ceil_div(shape.blocks, depth), ceil_div(shape.block_rows, row_pieces));
  const int64_t slots = std::max<int64_t>(
      {1, warp_size / block_pieces, std::min(usual_threads / block_pieces, useful_slots)});

  Plan plan{};
  plan.width = width;
  plan.column_major = shape.layout == BlockLayout::column_major;
  plan.n_var = SmallDivisor::of(shape.n_var);
  plan.row_pieces = SmallDivisor::of(row_pieces);
  plan.block_pieces = SmallDivisor::of(block_pieces);
  plan.slots = slots;
  // A tile has a round to spare, for rows that are longer than the average.
  plan.tile_blocks = std::min<int64_t>((usual_rounds + 1) * depth * slots,
                                       max_shared_bytes / (block_pieces * sizeof(T)));

  const int64_t threads = cta_threads(plan);
  const int64_t row_length = std::max<int64_t>(1, ceil_div(shape.blocks, shape.block_rows));
  plan.cta_rows = std::clamp<int64_t>(usual_rounds * depth * slots / row_length, 1,
                                      std::min(threads / shape.n_var, shape.block_rows));
  // Another doubling of the lanes pays while each still has four terms to add.
  for (int64_t lanes = 2; lanes <= warp_size && lanes * plan.cta_rows * shape.n_var <= threads &&
                          4 * lanes <= row_length * row_pieces;
       lanes *= 2) {
    ++plan.log2_lanes;
  }
  return plan;
}

template <class Index, class T>
void launch_product(T alpha, const BlockMatrixView<T>& a, const T* x, T beta, T* y,
                    cudaStream_t stream) {
  const BlockShape& shape = a.shape();
  const Plan plan = make_plan<T>(shape, piece_width(shape, a.values().data(), x));
  const Grid grid{ceil_div(shape.block_rows, plan.cta_rows), cta_threads(plan),
                  plan.tile_blocks * plan.block_pieces.value * sizeof(T)};
  const Product<T, Index> product{plan,
                                  shape.block_rows,
                                  static_cast<Index>(shape.index_base),
                                  static_cast<const Index*>(a.pattern().row_ptr()),
                                  static_cast<const Index*>(a.pattern().col_ind()),
                                  a.values().data(),
                                  x,
                                  y,
                                  alpha,
                                  beta};
  with_constant<1, max_width>(plan.width, [&](auto width) {
    launch("spmv", multiply<T, Index, decltype(width)::value>, grid, stream, product);
  });
}

template <class T>
void run(T alpha, const BlockMatrixView<T>& a, DeviceSpan<const T> x, T beta, DeviceSpan<T> y,
         cudaStream_t stream) {
  require_size("x", x.size(), a.shape().cols());
  require_size("y", y.size(), a.shape().rows());
  if (overlap(x, y)) throw InvalidArgument("y overlaps x, but spmv cannot work in place");
  if (y.empty()) return;
  // Valid indices are never negative, so signed ones are read as unsigned.
  if (a.pattern().index_bytes() == sizeof(std::uint32_t)) {
    launch_product<std::uint32_t>(alpha, a, x.data(), beta, y.data(), stream);
  } else {
    launch_product<std::uint64_t>(alpha, a, x.data(), beta, y.data(), stream);
  }
}

}  // namespace warpcheck::kernels::spmv_kernel
