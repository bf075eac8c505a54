#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace warpcheck::reference {

/// The arithmetic of the subject. Problems hold doubles, which must be exact in that arithmetic.
struct Precision {
  double unit_roundoff;
  double smallest_normal;
  double largest;

  template <class T>
  static constexpr Precision of() {
    using Limits = std::numeric_limits<T>;
    return {Limits::epsilon() / 2, Limits::min(), Limits::max()};
  }
};

/// A correct subject gives |result[i] - value[i]| <= bound[i] for every i. An infinite bound says
/// that the problem is too ill-conditioned, or too near overflow, for that entry to be judged.
struct Solution {
  std::vector<long double> value;
  std::vector<long double> bound;
};

}  // namespace warpcheck::reference
