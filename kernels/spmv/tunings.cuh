// The fastest mapping of each square block size, found by trial on an H200.
//
// The smallest blocks go whole to one lane, which saves loads of x. Larger ones are cut into strips
// of columns, so that neighbouring lanes read neighbouring values.
#pragma once

#include "spmv/mappings.cuh"

namespace warpcheck::kernels::spmv_kernel {

inline constexpr int max_tuned_size = 8;

template <class T, int N>
struct Tuned;

// clang-format off
//                                   width, row groups, slots, depth, registers, passes, threads
template <> struct Tuned<float, 1> : Tuning<1, 1, 1, 8, 32, 1> {};
template <> struct Tuned<float, 2> : Tuning<2, 1, 2, 4, 56, 2, 64> {};
template <> struct Tuned<float, 3> : Tuning<3, 1, 4, 2, 48, 2, 64> {};
template <> struct Tuned<float, 4> : Tuning<4, 1, 4, 2, 64, 1> {};
template <> struct Tuned<float, 5> : Tuning<1, 1, 1, 4, 40, 1> {};
template <> struct Tuned<float, 6> : Tuning<2, 2, 1, 2, 48, 1> {};
template <> struct Tuned<float, 7> : Tuning<1, 1, 1, 2, 48, 1> {};
template <> struct Tuned<float, 8> : Tuning<4, 2, 2, 1, 48, 1> {};

template <> struct Tuned<double, 1> : Tuning<1, 1, 1, 8, 64, 1> {};
template <> struct Tuned<double, 2> : Tuning<2, 1, 4, 2, 48, 2, 64> {};
template <> struct Tuned<double, 3> : Tuning<1, 1, 1, 4, 64, 1> {};
template <> struct Tuned<double, 4> : Tuning<2, 2, 2, 4, 64, 1> {};
template <> struct Tuned<double, 5> : Tuning<5, 5, 2, 2, 40, 1> {};
template <> struct Tuned<double, 6> : Tuning<2, 2, 1, 2, 64, 1> {};
template <> struct Tuned<double, 7> : Tuning<1, 1, 1, 2, 64, 1> {};
template <> struct Tuned<double, 8> : Tuning<2, 2, 1, 2, 64, 1> {};
// clang-format on

using TunedForLongerScalarRows = Tuning<1, 1, 8, 4, 32, 1>;

// For other shapes and orders: width, pieces together, depth, registers.
template <class T>
using NarrowBlocks = AnyBlocks<T, 1, 1, 16 / sizeof(T), 48>;
template <class T>
using WideBlocks = AnyBlocks<T, 1, 3, 2, sizeof(T) == 8 ? 64 : 48>;
template <class T>
using AlignedWideBlocks = AnyBlocks<T, 16 / sizeof(T), 3, 2, 64>;

}  // namespace warpcheck::kernels::spmv_kernel
