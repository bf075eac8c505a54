#include "interpreter/instructions/real_formats.hpp"

#include <algorithm>
#include <cmath>

namespace warpcheck::sim {

double decode_real(u64 bits, Type type) {
  if (type.bits == 64) return from_word<double>(bits);
  if (type.bits == 32) return from_word<float>(bits);
  if (type.kind == Type::bfloat) return from_word<float>(bits << 16);
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double finite =
      exponent == 0 ? fraction * 0x1p-24 : std::ldexp(1024 + fraction, exponent - 25);
  const double magnitude =
      exponent != 31 ? finite : from_word<double>(0x7ff0000000000000 | (bits & 1023) << 42);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

u64 encode_half(double value, Type type, Rounding rounding) {
  if (std::isnan(value)) return 0x7fff;
  const int fraction_bits = type.kind == Type::bfloat ? 7 : 10;
  const int least_exponent = type.kind == Type::bfloat ? -126 : -14;
  const u64 infinity = 0x7fff >> fraction_bits << fraction_bits;
  const u64 sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | infinity;
  if (value == 0) return sign;

  const int exponent = std::max(std::ilogb(value), least_exponent);
  const double units = std::ldexp(std::abs(value), fraction_bits - exponent);
  const bool away = rounding == (sign != 0 ? Rounding::down : Rounding::up);
  const bool nearest = rounding == Rounding::nearest;
  const double rounded = nearest ? std::nearbyint(units)
                         : away  ? std::ceil(units)
                                 : std::floor(units);
  // The leading bit of `rounded`, and a carry out of it, add to the exponent.
  const u64 magnitude =
      (static_cast<u64>(exponent - least_exponent) << fraction_bits) + static_cast<u64>(rounded);
  return sign | std::min(magnitude, nearest || away ? infinity : infinity - 1);
}

u64 flush_half(u64 bits, Type type) {
  return (bits & (type.kind == Type::bfloat ? 0x7f80 : 0x7c00)) == 0 ? bits & 0x8000 : bits;
}

double sum_for_rounding(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  const double error = (a - (sum - b_part)) + (b - b_part);
  if (!std::isfinite(sum) || error == 0 || (to_word(sum) & 1) != 0) return sum;
  return std::nextafter(sum, error > 0 ? HUGE_VAL : -HUGE_VAL);
}

}  // namespace warpcheck::sim
