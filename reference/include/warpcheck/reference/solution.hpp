#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace warpcheck::reference {

/// The arithmetic of the subject.
struct Precision {
  double unit_roundoff;
  double smallest_normal;
  double largest;
  /// Otherwise the doubles that a problem holds must be exact in this arithmetic.
  bool rounds_inputs = false;
  /// Each entry of a block that it stores may be off by this share of the block's largest entry.
  double storage_step = 0;
  /// Its errors follow the largest entries, as those of Householder's method do.
  bool normwise = false;
  /// It exchanges rows inside a diagonal block, so only a singular one stops it.
  bool pivots_in_blocks = false;

  template <class T>
  static constexpr Precision of() {
    using Limits = std::numeric_limits<T>;
    return {Limits::epsilon() / 2, Limits::min(), Limits::max()};
  }
};

/// A range of absolute values. It begins empty, and zeros never count.
struct Magnitudes {
  double lo = std::numeric_limits<double>::infinity();
  double hi = 0;

  void include(double value) {
    if (value == 0) return;
    lo = std::min(lo, std::abs(value));
    hi = std::max(hi, std::abs(value));
  }

  bool covers(const Magnitudes& other) const { return lo <= other.lo && other.hi <= hi; }
};

/// A correct subject gives |result[i] - value[i]| <= bound[i] for every i. An infinite bound says
/// that the problem is too ill-conditioned, or too near overflow, for that entry to be judged.
struct Solution {
  std::vector<long double> value;
  std::vector<long double> bound;
  /// Of the pivots that a solver may meet.
  Magnitudes pivots{};
};

}  // namespace warpcheck::reference
