// Floating-point values of any width, for the instructions that go a lane at a time.
#pragma once

#include "interpreter/instructions/lanewise.hpp"

namespace warpcheck::sim {

/// One half of a packed type, or else the type.
constexpr Type element_of(Type type) { return type.packed ? Type{type.kind, 16} : type; }

/// Exact. Ignores the bits above the type's.
double decode_real(u64 bits, Type type);

/// Rounds to a 16-bit type. NaN becomes 0x7fff.
u64 encode_half(double value, Type type, Rounding rounding = Rounding::nearest);

/// A subnormal 16-bit value becomes a zero of its sign.
u64 flush_half(u64 bits, Type type);

/// Rounded to odd, so that rounding it once more to 16 bits gives the correctly rounded sum.
double sum_for_rounding(double a, double b);

}  // namespace warpcheck::sim
