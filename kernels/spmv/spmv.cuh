// Choosing a mapping and launching it. Each precision has a source file of its own, so that the
// driver compiles only the one that a program uses.
#pragma once

#include <cstdint>
#include <optional>

#include <warpcheck/kernels/spmv.hpp>

#include "spmv/arguments.hpp"
#include "spmv/tunings.cuh"

namespace warpcheck::kernels::spmv_kernel {

template <class T, class Index>
class Launcher {
 public:
  Launcher(T alpha, const BlockMatrixView<T>& a, const T* x, T beta, T* y, const T* piece_sums,
           cudaStream_t stream)
      : alpha_(alpha),
        a_(a),
        shape_(a.shape()),
        x_(x),
        beta_(beta),
        y_(y),
        piece_sums_(piece_sums),
        stream_(stream) {}

  void run() const {
    // The tuned mappings have few slots, which suits the rows of meshes.
    const bool tuned = shape_.n_var == shape_.n_eqn && shape_.n_var <= max_tuned_size &&
                       row_length() <= 64 && divides_into(shape_.n_eqn);
    if (tuned && shape_.n_var == 1 && row_length() > 10) {
      launch_with(SquareBlocks<T, 1, TunedForLongerScalarRows>{});
    } else if (tuned) {
      with_constant<1, max_tuned_size>(shape_.n_var, [&](auto size) {
        constexpr int n = decltype(size)::value;
        launch_with(SquareBlocks<T, n, Tuned<T, n>>{});
      });
    } else if (shape_.n_eqn > 2 && divides_into(AlignedWideBlocks<T>::width)) {
      launch_with(fitted<AlignedWideBlocks<T>>(3));
    } else if (shape_.n_eqn <= 2 || shape_.n_eqn == 4) {
      launch_with(fitted<NarrowBlocks<T>>(2));
    } else {
      launch_with(fitted<WideBlocks<T>>(4));
    }
  }

 private:
  template <class Mapping>
  void launch_with(Mapping mapping) const {
    const std::int64_t items = shape_.rows() / Mapping::item_rows;
    const std::int64_t warps = ceil_div(items, mapping.warp_teams() * Mapping::passes);
    Grid grid = thread_per_item(warps * warp_size, Mapping::threads);
    grid.shared_bytes =
        grid.threads / warp_size * mapping.warp_teams() * Mapping::item_rows * sizeof(T);
    launch("spmv", multiply<T, Index, Mapping>, grid, stream_,
           {mapping, items, static_cast<Index>(shape_.index_base),
            static_cast<const Index*>(a_.pattern().row_ptr()),
            static_cast<const Index*>(a_.pattern().col_ind()), a_.values().data(), x_, y_, alpha_,
            beta_, piece_sums_});
  }

  std::int64_t row_length() const { return ceil_div(shape_.blocks, shape_.block_rows); }

  /// Whether the rows of a block, and x, can be read in packets of `width`.
  bool divides_into(int width) const {
    const std::size_t access = access_width(width * sizeof(T));
    return (shape_.layout == BlockLayout::row_major || shape_.n_var == 1) &&
           shape_.n_eqn % width == 0 && is_aligned(a_.values().data(), access) &&
           is_aligned(x_, access);
  }

  /// With so many lanes to a row of a block that each has at most `lane_pieces` of it.
  template <class Mapping>
  Mapping fitted(int lane_pieces) const {
    constexpr int log2_warp = 5;
    const bool row_major = shape_.layout == BlockLayout::row_major;
    Mapping mapping{};
    mapping.n_var = shape_.n_var;
    mapping.reciprocal = UINT64_MAX / shape_.n_var + 1;
    mapping.n_eqn = shape_.n_eqn;
    mapping.row_stride = row_major ? shape_.n_eqn : 1;
    mapping.column_stride = row_major ? 1 : shape_.n_var;
    // In column-major blocks it is the lanes of neighbouring teams that read neighbouring values.
    const std::int64_t pieces = row_major ? shape_.n_eqn / Mapping::width : 1;
    while (lane_pieces << mapping.log2_slot_lanes < pieces) ++mapping.log2_slot_lanes;
    // Slots multiply while each would still have more than eight blocks.
    mapping.log2_team_lanes = mapping.log2_slot_lanes;
    for (std::int64_t slots = 1; mapping.log2_team_lanes < log2_warp && slots * 8 < row_length();
         slots *= 2) {
      ++mapping.log2_team_lanes;
    }
    return mapping;
  }

  T alpha_;
  const BlockMatrixView<T>& a_;
  const BlockShape& shape_;
  const T* x_;
  T beta_;
  T* y_;
  const T* piece_sums_;
  cudaStream_t stream_;
};

template <class T>
void run(T alpha, const BlockMatrixView<T>& a, DeviceSpan<const T> x, T beta, DeviceSpan<T> y,
         std::optional<DeviceSpan<T>> workspace, cudaStream_t stream) {
  check_vectors(a, x, y);
  T* piece_sums = nullptr;
  if (workspace && spmv_workspace_size(a.shape()) > 0) {
    require_room("workspace", workspace->size(), spmv_workspace_size(a.shape()));
    if (overlap(*workspace, x) || overlap(*workspace, y) || overlap(*workspace, a.values()))
      throw InvalidArgument("workspace overlaps x, y or values");
    piece_sums = workspace->data();
  }
  if (y.empty()) return;
  if (piece_sums != nullptr) launch_pieces(a, x.data(), piece_sums, stream);
  // Valid indices are never negative, so signed ones are read as unsigned.
  if (a.pattern().index_bytes() == sizeof(std::uint32_t)) {
    Launcher<T, std::uint32_t>(alpha, a, x.data(), beta, y.data(), piece_sums, stream).run();
  } else {
    Launcher<T, std::uint64_t>(alpha, a, x.data(), beta, y.data(), piece_sums, stream).run();
  }
}

}  // namespace warpcheck::kernels::spmv_kernel
