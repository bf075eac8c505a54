#pragma once

// What the trials of all bounds have in common.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <string>
#include <vector>

#include <warpcheck/reference/solution.hpp>

namespace warpcheck::reference {

inline constexpr Precision in_float = Precision::of<float>();
inline constexpr Precision in_double = Precision::of<double>();

/// How often a trial is repeated with new data: once, or WARPCHECK_TRIAL_SEEDS times.
inline int trial_seeds() {
  const char* text = std::getenv("WARPCHECK_TRIAL_SEEDS");
  return text != nullptr ? std::stoi(text) : 1;
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : bits_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(bits_() >> 11) * 0x1p-53;
  }
  int below(int limit) { return static_cast<int>(bits_() % limit); }
  double sign() { return below(2) == 0 ? -1 : 1; }
  double scale(int exponent) { return std::exp2(between(-exponent, exponent)); }

 private:
  std::mt19937_64 bits_;
};

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values) {
  return {values.begin(), values.end()};
}

template <class T>
void round_to(std::vector<double>& values) {
  for (double& value : values) value = static_cast<T>(value);
}

/// The arithmetic that a trial solver is built from.
enum class Style : std::uint8_t {
  plain,
  fused,  ///< Fused multiply-add, and division as multiplication by the reciprocal.
  fast,   ///< As with --use_fast_math: flush-to-zero, and quotients up to two ulps off.
};
inline constexpr Style styles[] = {Style::plain, Style::fused, Style::fast};

template <class T>
struct Arithmetic {
  Style style = Style::plain;

  T flush(T a) const {
    return style == Style::fast && std::abs(a) < std::numeric_limits<T>::min() ? 0 : a;
  }
  T times(T a, T b) const { return flush(flush(a) * flush(b)); }
  /// c - a b
  T minus_product(T c, T a, T b) const {
    return style == Style::fused ? std::fma(-a, b, c) : flush(flush(c) - times(a, b));
  }
  T over(T a, T b) const {
    if (style == Style::plain) return a / b;
    const T reciprocal = 1 / flush(b);
    // Always off in the same direction, so that the errors add up.
    return times(a, style == Style::fast ? std::nextafter(reciprocal, T{0}) : reciprocal);
  }
};

/// The largest error / bound. It is infinite for NaN where the bound is finite.
template <class T>
double worst_ratio(const Solution& solution, const std::vector<T>& result) {
  double worst = 0;
  for (std::size_t i = 0; i < solution.value.size(); ++i) {
    if (std::isinf(solution.bound[i]) || result.at(i) == solution.value[i]) continue;
    const auto ratio =
        static_cast<double>(std::abs(result[i] - solution.value[i]) / solution.bound[i]);
    worst = std::isnan(ratio) ? HUGE_VAL : std::max(worst, ratio);
  }
  return worst;
}

inline bool is_judged(const Solution& solution) {
  return std::ranges::all_of(solution.bound, [](long double b) { return std::isfinite(b); });
}

/// The worst error / bound under each name.
class Scores {
 public:
  void add(const std::string& name, double ratio) { worst_[name] = std::max(worst_[name], ratio); }

  /// Under both names.
  void add(const std::string& solver, const std::string& matrix, double ratio) {
    add("solver: " + solver, ratio);
    add("matrix: " + matrix, ratio);
  }

  void expect_all_within_bound() const {
    EXPECT_FALSE(worst_.empty());
    for (const auto& [name, ratio] : worst_) {
      std::printf("%-40s error / bound <= %.3g\n", name.c_str(), ratio);
      EXPECT_LE(ratio, 1) << name;
      EXPECT_GT(ratio, 0) << name << " was never judged";
    }
  }

 private:
  std::map<std::string, double> worst_;
};

}  // namespace warpcheck::reference
