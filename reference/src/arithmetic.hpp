#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include <warpcheck/reference/solution.hpp>

namespace warpcheck::reference {

using Real = long double;
using Eigen::Index;
template <class Scalar>
using MatrixOf = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Matrix = MatrixOf<Real>;
using Array = Eigen::Array<Real, Eigen::Dynamic, 1>;
using InputBlock = Eigen::Map<const MatrixOf<double>>;
using InputArray = Eigen::Map<const Eigen::ArrayXd>;

static_assert(std::numeric_limits<Real>::digits >= 64 &&
                  std::numeric_limits<Real>::max_exponent >= 16384,
              "the reference needs more digits and a wider range than double has");

inline constexpr Real infinity = std::numeric_limits<Real>::infinity();
inline constexpr Real own_roundoff = std::numeric_limits<Real>::epsilon() / 2;

/// The relative error of k roundings in a row, the reference's own included: Higham's gamma(k).
inline Real roundings(Index k, Precision precision) {
  const Real sum = static_cast<Real>(k) * (precision.unit_roundoff + own_roundoff);
  return sum < 1 ? sum / (1 - sum) : infinity;
}

template <class T>
void require_length(const char* name, const std::vector<T>& array, Index length) {
  if (static_cast<Index>(array.size()) != length) {
    throw std::invalid_argument(std::string(name) + " has " + std::to_string(array.size()) +
                                " entries, but the problem's shape needs " +
                                std::to_string(length));
  }
}

}  // namespace warpcheck::reference
