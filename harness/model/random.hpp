#pragma once

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace warpcheck {

/// SplitMix64. The standard distributions differ between libraries, and the sweep must not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// From lo to hi, both included.
  std::int64_t integer(std::int64_t lo, std::int64_t hi) {
    return lo + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(hi - lo + 1));
  }

  double real(double lo, double hi) {
    return lo + (hi - lo) * 0x1p-53 * static_cast<double>(bits() >> 11);
  }

  bool one_in(std::int64_t n) { return integer(1, n) == 1; }
  double sign() { return 1 - 2 * static_cast<double>(bits() & 1); }

  /// Of either sign, and near 1 in size, so that no term of a sum hides behind another.
  double near_one() {
    const double size = real(0.5, 1.5);
    return size * sign();
  }

  std::vector<double> near_ones(std::int64_t count) {
    std::vector<double> numbers(count);
    for (double& number : numbers) number = near_one();
    return numbers;
  }

  double power_of_two(int spread) {
    return std::ldexp(1.0, static_cast<int>(integer(-spread, spread)));
  }

  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[bits() % items.size()];
  }

  template <class Iterator>
  void shuffle(Iterator first, Iterator last) {
    for (auto i = last - first - 1; i > 0; --i) std::swap(first[i], first[integer(0, i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace warpcheck
