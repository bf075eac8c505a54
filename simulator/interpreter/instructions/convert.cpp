// cvt.
#include <algorithm>
#include <cmath>

#include "interpreter/instructions/real_formats.hpp"

namespace warpcheck::sim {
namespace {

/// `mode` holds these above the rounding.
enum Option : u32 {
  to_whole = 4,
  saturates = 8,
  clamps_at_zero = 16,
  stays_finite = 32,
  drops_payload = 64
};

Rounding rounding_of(const Instruction& i) { return static_cast<Rounding>(i.mode % to_whole); }

s64 sign_extend(s32 value) { return value; }

template <class To, class From>
WordOf<To> convert_exactly(From value) {
  return to_word(static_cast<To>(value));
}

u64 greatest_of(Type type) { return low_bits(type.bits - type.is_signed()); }
u64 least_of(Type type) { return type.is_signed() ? ~greatest_of(type) : 0; }

u64 integer_to_integer(const Instruction& i, const Values& v) {
  const u64 value = extend(v[0], i.source_type);
  if ((i.mode & saturates) == 0) return extend(value, i.type);
  if (i.source_type.is_signed() && static_cast<s64>(value) < 0) {
    return std::max(static_cast<s64>(value), static_cast<s64>(least_of(i.type)));
  }
  return std::min(value, greatest_of(i.type));
}

double round_to_whole(double value, Rounding rounding) {
  return std::array{std::nearbyint(value), std::trunc(value), std::floor(value),
                    std::ceil(value)}[static_cast<u32>(rounding)];
}

u64 real_to_integer(const Instruction& i, const Values& v) {
  const double value = round_to_whole(decode_real(v[0], i.source_type), rounding_of(i));
  if (std::isnan(value)) {
    const bool gives_top_bit = i.type.bits == 64 || i.source_type.bits == 64;
    return gives_top_bit ? extend(u64{1} << (i.type.bits - 1), i.type) : 0;
  }
  if (value >= static_cast<double>(greatest_of(i.type))) return greatest_of(i.type);
  if (value <= static_cast<double>(static_cast<s64>(least_of(i.type)))) return least_of(i.type);
  return value < 0 ? static_cast<s64>(value) : static_cast<u64>(value);
}

u64 finish_half(const Instruction& i, double value) {
  if ((i.mode & clamps_at_zero) != 0 && value <= 0) value = 0;
  const Type element = element_of(i.type);
  const u64 bits = encode_half(value, element, rounding_of(i));
  const bool too_large = (i.mode & stays_finite) != 0 && std::isinf(decode_real(bits, element));
  return too_large ? bits - 1 : bits;
}

/// To single and double precision, the processor's rounding mode does the rounding.
u64 integer_to_real(const Instruction& i, const Values& v) {
  const u64 bits = extend(v[0], i.source_type);
  // Exact, as its significand has 64 bits.
  const long double value = i.source_type.is_signed()
                                ? static_cast<long double>(static_cast<s64>(bits))
                                : static_cast<long double>(bits);
  if (i.type.bits == 64) return to_word(static_cast<double>(value));
  if (i.type.bits == 32) return to_word(static_cast<float>(value));
  const auto rounded = static_cast<double>(value);
  return finish_half(i, sum_for_rounding(rounded, static_cast<double>(value - rounded)));
}

u64 convert_nan(const Instruction& i, u64 bits) {
  if (i.source_type.kind == Type::bfloat && i.type.bits == 32) return bits << 16;
  if (i.source_type.bits != 64 && i.type.bits != 64) return low_bits(i.type.bits - 1);
  if ((i.mode & drops_payload) != 0) bits = 0x7fffffff;
  // To and from double precision, the sign and the payload are kept.
  const double quiet = decode_real(bits, i.source_type) + 0.0;
  if (i.type.bits == 64) return to_word(quiet);
  const u64 single = to_word(static_cast<float>(quiet));
  if (i.type.bits == 32) return single;
  return i.type.kind == Type::bfloat ? single >> 16
                                     : (single >> 16 & 0x8000) | (single >> 13 & 0x7fff);
}

u64 real_to_real(const Instruction& i, const Values& v) {
  double value = decode_real(v[0], i.source_type);
  if ((i.mode & saturates) != 0) value = value > 0 ? std::min(value, 1.0) : 0;
  if (std::isnan(value)) return convert_nan(i, v[0]);
  if ((i.mode & to_whole) != 0) value = round_to_whole(value, rounding_of(i));
  if (i.type.bits == 64) return to_word(value);
  return i.type.bits == 32 ? to_word(static_cast<float>(value)) : finish_half(i, value);
}

u64 reals_to_pair(const Instruction& i, const Values& v) {
  return finish_half(i, from_word<float>(v[0])) << 16 | finish_half(i, from_word<float>(v[1]));
}

/// The conversions that are common, and never round or round to nearest.
bool emit_vectorized(Decoder& d, Type to, Type from, Operand result, Operand value) {
  if (result.bits != to.bits || to.bits < 32 || from.bits < 32 || from.is_real()) return false;
  const bool from_s32 = from.is_signed() && from.bits == 32;
  if (to.is_real()) {
    if (!from_s32) return false;
    d.emit(to.bits == 64 ? lanewise<convert_exactly<double, s32>>()
                         : lanewise<convert_exactly<float, s32>>(),
           Taint::mix, {result}, {value});
  } else if (from_s32 && to.bits == 64) {
    d.emit(lanewise<sign_extend>(), Taint::move, {result}, {value});
  } else {
    emit_move(d, result, value);
  }
  return true;
}

}  // namespace

bool decode_convert(Decoder& decoder) {
  if (decoder.opcode() != "cvt") return false;
  const Type to = decoder.take_type();
  const Type from = decoder.take_type();
  if (from.packed || to.bits < 8 || from.bits < 8 || (to.packed && from.bits != 32))
    decoder.refuse();
  const auto whole = decoder.take_any({"rni", "rzi", "rmi", "rpi"});
  const Rounding rounding = whole ? static_cast<Rounding>(*whole) : take_rounding(decoder);
  u32 mode = static_cast<u32>(rounding) | (whole ? u32{to_whole} : 0);
  if (decoder.take("sat")) mode |= saturates;
  if (decoder.take("relu")) mode |= clamps_at_zero;
  if (decoder.take("satfinite")) mode |= stays_finite;
  const bool flushes = decoder.take("ftz");
  constexpr Type single{Type::floating, 32};

  Operand value = decoder.source(1, from);
  if (flushes && from == single) value = emit_flush(decoder, value);
  if (flushes && from == single) mode |= drops_payload;
  const Operand second = to.packed ? decoder.source(2, from) : value;
  const Operand result = decoder.destination(decoder.operand(0), to, true);
  if (mode == 0 && !to.packed && emit_vectorized(decoder, to, from, result, value)) return true;

  ScalarFunction convert = from.is_real() ? real_to_integer : integer_to_integer;
  if (to.is_real())
    convert = to.packed ? reals_to_pair : from.is_real() ? real_to_real : integer_to_real;
  const bool moves_bits = convert == integer_to_integer && mode == 0;
  Instruction& instruction = decoder.emit_scalar(convert, moves_bits ? Taint::move : Taint::mix,
                                                 result, {value, second}, to);
  instruction.source_count = to.packed ? 2 : 1;
  instruction.source_type = from;
  instruction.mode = mode;
  if (to.is_real() && !to.is_half() && !whole) set_rounding(instruction, rounding);
  if (flushes && to == single) emit_flush(decoder, result, result);
  if (convert == integer_to_real && (mode & saturates) != 0) {
    if (to.is_half()) decoder.refuse();
    emit_saturate(decoder, result);
  }
  return true;
}

}  // namespace warpcheck::sim
