// The type in which the reference of a declared operation computes. docs/error-bounds.md derives
// its rules.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <warpcheck/definition.hpp>

namespace warpcheck {

/// A real number, with the most by which a subject may miss it. A sum stays open until it is used
/// in another way, so that its error covers every order of summation.
///
/// It has no conversion to double, which would lose that error. Call `sqrt`, `fabs` and the like
/// without `std::`.
class Number {
 public:
  using Real = long double;

  /// That of the subject. Until it is known, every constant counts as rounded to float.
  static inline detail::Arithmetic arithmetic{0x1p-24, 0x1p-126, 0x1p127};

  Number() = default;

  /// A constant, which the subject may have had to round.
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  Number(T constant) : Number(constant, true) {}

  static Number input(double value) { return {value, arithmetic.rounds_inputs}; }

  Real value() const { return value_; }

  Real error() const {
    if (!(size_ < arithmetic.largest / 4)) return HUGE_VALL;
    return terms_ <= 1 || is_exact() ? carried_ : carried_ + (terms_ - 1) * rounding(size_);
  }

  friend Number operator+(const Number& a) { return a; }
  friend Number operator-(Number a) {
    a.value_ = -a.value_;
    return a;
  }

  friend Number operator+(Number a, const Number& b) {
    a.value_ += b.value_;
    a.size_ += b.size_;
    a.carried_ += b.carried_;
    a.terms_ += b.terms_;
    a.whole_ = a.whole_ && b.whole_;
    return a;
  }

  friend Number operator-(const Number& a, const Number& b) { return a + -b; }

  friend Number operator*(const Number& a, const Number& b) {
    const Real size = a.size_ * b.magnitude() + a.magnitude() * (b.size_ - b.magnitude());
    const Real carried = a.error() * b.magnitude() + (a.magnitude() + a.error()) * b.error();
    return rounded(a.value_ * b.value_, size, carried, a.whole_ && b.whole_, 1);
  }

  /// The subject may multiply by the reciprocal.
  friend Number operator/(const Number& a, const Number& b) {
    const Real value = a.value_ / b.value_;
    const Real size = (a.size_ + std::fabs(value) * (b.size_ - b.magnitude())) / b.magnitude();
    const Real spread = (a.error() + std::fabs(value) * b.error()) / (b.magnitude() - b.error());
    return rounded(value, size, b.magnitude() > 2 * b.error() ? spread : HUGE_VALL, false, 2);
  }

  Number& operator+=(const Number& other) { return *this = *this + other; }
  Number& operator-=(const Number& other) { return *this = *this - other; }
  Number& operator*=(const Number& other) { return *this = *this * other; }
  Number& operator/=(const Number& other) { return *this = *this / other; }

  friend bool operator==(const Number& a, const Number& b) { return gap(a, b) == 0; }
  friend bool operator!=(const Number& a, const Number& b) { return gap(a, b) != 0; }
  friend bool operator<(const Number& a, const Number& b) { return gap(a, b) < 0; }
  friend bool operator>(const Number& a, const Number& b) { return gap(a, b) > 0; }
  friend bool operator<=(const Number& a, const Number& b) { return gap(a, b) <= 0; }
  friend bool operator>=(const Number& a, const Number& b) { return gap(a, b) >= 0; }

  friend Number fabs(const Number& a) { return a.value_ < 0 ? -a : a; }
  friend Number abs(const Number& a) { return fabs(a); }
  friend Number fmin(const Number& a, const Number& b) { return -fmax(-a, -b); }
  friend Number fmax(const Number& a, const Number& b) {
    Number larger = a.value_ < b.value_ || std::isnan(b.value_) ? b : a;
    if (!(std::fabs(a.value_ - b.value_) > a.error() + b.error()))
      larger.carried_ = std::fmax(a.error(), b.error());
    return larger;
  }
  friend Number min(const Number& a, const Number& b) { return fmin(a, b); }
  friend Number max(const Number& a, const Number& b) { return fmax(a, b); }
  friend Number fma(const Number& a, const Number& b, const Number& c) { return a * b + c; }
  friend Number sqrt(const Number& a) { return a.through(::sqrtl); }
  friend Number exp(const Number& a) { return a.through(::expl); }
  friend Number log(const Number& a) { return a.through(::logl); }
  friend Number sin(const Number& a) { return a.through(::sinl); }
  friend Number cos(const Number& a) { return a.through(::cosl); }
  friend Number tanh(const Number& a) { return a.through(::tanhl); }
  friend Number pow(const Number& a, const Number& b) {
    Number power = a.through([&](Real base) { return std::pow(base, b.value_); });
    power.carried_ +=
        b.through([&](Real exponent) { return std::pow(a.value_, exponent); }).error();
    return power;
  }

 private:
  Number(Real value, bool is_rounded)
      : value_(value), size_(std::fabs(value)), terms_(value != 0 ? 1 : 0) {
    whole_ = size_ < 0x1p63L && value == static_cast<Real>(static_cast<std::int64_t>(value));
    if (is_exact()) return;
    // Hardware may flush a subnormal number to zero.
    carried_ = is_rounded ? rounding(size_) : size_ < arithmetic.smallest_normal ? size_ : 0;
  }

  static Real rounding(Real size) {
    return arithmetic.unit_roundoff * size + arithmetic.smallest_normal;
  }

  static Number rounded(Real value, Real size, Real carried, bool whole, int roundings) {
    Number number;
    number.value_ = value;
    number.size_ = size;
    number.carried_ = carried;
    number.terms_ = size != 0 || carried != 0 ? 1 : 0;
    number.whole_ = whole;
    if (number.terms_ > 0 && !number.is_exact()) number.carried_ += roundings * rounding(size);
    return number;
  }

  /// If the subject may take the other branch, nothing says what it should give.
  static Real gap(const Number& a, const Number& b) {
    const Real errors = a.error() + b.error();
    if (errors != 0 && !(std::fabs(a.value_ - b.value_) > errors)) arithmetic.undecided = true;
    return a.value_ - b.value_;
  }

  /// CUDA's functions are good to a few roundings.
  template <class Function>
  Number through(const Function& function) const {
    const Real value = function(value_);
    const Real moved = std::fabs(function(value_ + error()) - value) +
                       std::fabs(function(value_ - error()) - value);
    return rounded(value, std::fabs(value), moved, false, 4);
  }

  Real magnitude() const { return std::fabs(value_); }
  bool is_exact() const { return whole_ && carried_ == 0 && size_ * arithmetic.unit_roundoff <= 1; }

  Real value_ = 0;
  /// The sum of the magnitudes of its terms, the errors that they bring, and their count.
  Real size_ = 0;
  Real carried_ = 0;
  std::int64_t terms_ = 0;
  /// It is made of integers, by sums and products alone.
  bool whole_ = true;
};

}  // namespace warpcheck
