// Integer arithmetic. The forms that index arithmetic is made of are vectorized, and the rest go a
// lane at a time.
#include <algorithm>

#include "interpreter/instructions/lanewise.hpp"

namespace warpcheck::sim {
namespace {

__extension__ using s128 = __int128;
__extension__ using u128 = unsigned __int128;

template <class T>
T multiply_add(T a, T b, T c) {
  return a * b + c;
}
template <class T>
T least(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T greatest(T a, T b) {
  return a < b ? b : a;
}
template <class Wide, class T>
Wide multiply_wide(T a, T b) {
  return Wide{a} * b;
}
template <class Wide, class T>
T multiply_high(T a, T b) {
  return Wide{a} * b >> 32;
}

// A quotient of 32-bit integers is exact in double precision, where division is vectorized.
s32 divide_signed(s32 a, s32 b) {
  const s32 divisor = b + (b == 0) + 2 * (b == -1);
  const u32 quotient = static_cast<s32>(static_cast<double>(a) / divisor);
  const u32 flip = -static_cast<u32>(b == -1);
  return static_cast<s32>(((quotient ^ flip) - flip) | -static_cast<u32>(b == 0));
}

u32 divide_unsigned(u32 a, u32 b) {
  const auto real = [](u32 value) { return static_cast<s32>(value ^ 0x80000000) + 0x1p31; };
  // Division by 1 is the only one whose quotient may not fit a signed integer.
  const u32 small = -static_cast<u32>(b <= 1);
  const u32 quotient = static_cast<s32>(real(a) / real(b | (small & 2)));
  return (quotient & ~small) | (a & small) | -static_cast<u32>(b == 0);
}

template <class T, T (*divide)(T, T)>
u32 remainder(T a, T b) {
  return (static_cast<u32>(a) - static_cast<u32>(divide(a, b)) * static_cast<u32>(b)) |
         -static_cast<u32>(b == 0);
}

s128 value_of(const Instruction& instruction, u64 bits) {
  const u64 extended = extend(bits, instruction.type);
  return instruction.type.is_signed() ? s128{static_cast<s64>(extended)} : s128{extended};
}

u64 saturated(s128 value) { return std::clamp<s128>(value, INT32_MIN, INT32_MAX); }

u128 product(const Instruction& i, const Values& v) {
  return static_cast<u128>(value_of(i, v[0])) * static_cast<u128>(value_of(i, v[1]));
}

u64 full_product(const Instruction& i, const Values& v) { return product(i, v); }
u64 high_product(const Instruction& i, const Values& v) { return product(i, v) >> i.type.bits; }

u64 product24(const Instruction& i, const Values& v) {
  const Type narrow{i.type.kind, 24};
  return extend(v[0], narrow) * extend(v[1], narrow) >> i.mode;
}

u64 add_saturated(const Instruction& i, const Values& v) {
  return saturated(value_of(i, v[0]) + (i.mode != 0 ? -1 : 1) * value_of(i, v[1]));
}

/// `mode` is 1 to subtract. The sum has the carry or the borrow above its own bits.
u128 sum_with_carry(const Instruction& i, const Values& v) {
  return i.mode != 0 ? u128{v[0]} - v[1] - v[2] : u128{v[0]} + v[1] + v[2];
}
u64 sum_of(const Instruction& i, const Values& v) { return sum_with_carry(i, v); }
u64 carry_of(const Instruction& i, const Values& v) {
  return sum_with_carry(i, v) >> i.type.bits & 1;
}

template <bool wants_remainder>
u64 divide(const Instruction& i, const Values& v) {
  const u64 a = extend(v[0], i.type);
  const u64 b = extend(v[1], i.type);
  if (b == 0) return UINT64_MAX;
  if (!i.type.is_signed()) return wants_remainder ? a % b : a / b;
  if (b == UINT64_MAX) return wants_remainder ? 0 : -a;
  return wants_remainder ? static_cast<s64>(a) % static_cast<s64>(b)
                         : static_cast<s64>(a) / static_cast<s64>(b);
}

u64 absolute(const Instruction& i, const Values& v) { return value_of(i, v[0]) < 0 ? -v[0] : v[0]; }

u64 absolute_difference(const Instruction& i, const Values& v) {
  return v[2] + (value_of(i, v[0]) < value_of(i, v[1]) ? v[1] - v[0] : v[0] - v[1]);
}

enum HalfwordOperation : u32 { take_least, take_greatest, take_sum, clamps_at_zero = 4 };

u64 combine(const Instruction& i, const Values& v) {
  const Type part{i.type.kind, static_cast<u8>(i.type.packed ? 16 : i.type.bits)};
  u64 result = 0;
  for (unsigned shift = 0; shift < i.type.bits; shift += part.bits) {
    const auto a = static_cast<s64>(extend(v[0] >> shift, part));
    const auto b = static_cast<s64>(extend(v[1] >> shift, part));
    s64 value = std::array{std::min(a, b), std::max(a, b), a + b}[i.mode % clamps_at_zero];
    if (i.mode >= clamps_at_zero) value = std::max<s64>(value, 0);
    result |= (value & low_bits(part.bits)) << shift;
  }
  return result;
}

/// `mode` is the first byte of the second operand.
u64 dot_product(const Instruction& i, const Values& v) {
  u64 sum = v[2];
  for (unsigned k = 0; k < 32U / i.type.bits; ++k) {
    sum +=
        extend(v[0] >> k * i.type.bits, i.type) * extend(v[1] >> (k + i.mode) * 8, i.source_type);
  }
  return sum;
}

/// Handles .cc, and the carry that addc, subc and madc take in.
void emit_sum(Decoder& d, Type type, Operand a, Operand b, bool subtracts, bool takes_carry) {
  const Operand to = d.destination(0, type);
  const bool gives_carry = d.take("cc");
  if (d.take("sat")) {
    d.emit_scalar(add_saturated, Taint::mix, to, {a, b}, type).mode = subtracts;
  } else if (gives_carry || takes_carry) {
    const Operand carry_in = takes_carry ? d.carry_flag() : d.constant(0, 32);
    const Operand carry_out = d.temporary(32);
    d.emit_scalar(carry_of, Taint::mix, carry_out, {a, b, carry_in}, type).mode = subtracts;
    d.emit_scalar(sum_of, Taint::sum, to, {a, b, carry_in}, type).mode = subtracts;
    if (gives_carry) emit_move(d, d.carry_flag(), carry_out);
  } else {
    const Handler wide = subtracts ? lanewise<subtract<u64>>() : lanewise<add<u64>>();
    const Handler narrow = subtracts ? lanewise<subtract<u32>>() : lanewise<add<u32>>();
    d.emit(type.bits == 64 ? wide : narrow, Taint::sum, {to}, {a, b}).exact =
        subtracts ? Exact::difference : Exact::sum;
  }
}

enum Part : unsigned { low, high, wide };

void emit_product(Decoder& d, Type type, Part part, Operand to, Operand a, Operand b) {
  const bool is_signed = type.is_signed();
  if (d.opcode().ends_with("24")) {
    d.emit_scalar(product24, Taint::mix, to, {a, b}, type).mode = part == high ? 16 : 0;
  } else if (part == low) {
    d.emit(type.bits == 64 ? lanewise<multiply<u64>>() : lanewise<multiply<u32>>(), Taint::product,
           {to}, {a, b});
  } else if (type.bits != 32) {
    d.emit_scalar(part == high ? high_product : full_product, Taint::mix, to, {a, b}, type);
  } else if (part == wide) {
    d.emit(is_signed ? lanewise<multiply_wide<s64, s32>>() : lanewise<multiply_wide<u64, u32>>(),
           Taint::product, {to}, {a, b});
  } else {
    d.emit(is_signed ? lanewise<multiply_high<s64, s32>>() : lanewise<multiply_high<u64, u32>>(),
           Taint::mix, {to}, {a, b});
  }
}

void decode_multiply(Decoder& d, Type type) {
  const auto part = static_cast<Part>(d.take_any({"lo", "hi", "wide"}).value_or(low));
  const Type result{type.kind, static_cast<u8>(part == wide ? 2 * type.bits : type.bits)};
  const Operand a = d.source(1, type);
  const Operand b = d.source(2, type);
  if (d.opcode().starts_with("mul"))
    return emit_product(d, type, part, d.destination(0, result), a, b);
  const Operand c = d.source(3, result);
  if (d.opcode() == "mad" && part == low && d.statement().modifiers.size() == 2) {
    d.emit(type.bits == 64 ? lanewise<multiply_add<u64>>() : lanewise<multiply_add<u32>>(),
           Taint::product, {d.destination(0, result)}, {a, b, c});
    return;
  }
  const Operand term = d.temporary(result.bits);
  emit_product(d, type, part, term, a, b);
  emit_sum(d, result, term, c, false, d.opcode() == "madc");
}

void emit_binary(Decoder& d, Type type, Handler run) {
  d.emit(run, Taint::mix, {d.destination(0, type)}, {d.source(1, type), d.source(2, type)});
}

Instruction& emit_binary(Decoder& d, Type type, ScalarFunction function) {
  return d.emit_scalar(function, Taint::mix, d.destination(0, type),
                       {d.source(1, type), d.source(2, type)}, type);
}

void decode_divide(Decoder& d, Type type) {
  const bool rest = d.opcode() == "rem";
  if (type.bits != 32) {
    emit_binary(d, type, rest ? divide<true> : divide<false>);
  } else if (type.is_signed()) {
    emit_binary(d, type,
                rest ? lanewise<remainder<s32, divide_signed>>() : lanewise<divide_signed>());
  } else {
    emit_binary(d, type,
                rest ? lanewise<remainder<u32, divide_unsigned>>() : lanewise<divide_unsigned>());
  }
}

template <class T>
Handler extreme(bool is_max) {
  return is_max ? lanewise<greatest<T>>() : lanewise<least<T>>();
}

void decode_extreme(Decoder& d, Type type) {
  const bool is_max = d.opcode() == "max";
  const bool clamps = d.take("relu");
  if (clamps || type.packed || type.bits < 32) {
    emit_binary(d, type, combine).mode =
        (is_max ? take_greatest : take_least) + (clamps ? u32{clamps_at_zero} : 0);
  } else if (type.bits == 32) {
    emit_binary(d, type, type.is_signed() ? extreme<s32>(is_max) : extreme<u32>(is_max));
  } else {
    emit_binary(d, type, type.is_signed() ? extreme<s64>(is_max) : extreme<u64>(is_max));
  }
}

void decode_add(Decoder& d, Type type) {
  if (type.packed) {
    emit_binary(d, type, combine).mode = take_sum;
    return;
  }
  const Operand a = d.source(1, type);
  emit_sum(d, type, a, d.source(2, type), d.opcode()[0] == 's', d.opcode().ends_with('c'));
}

void decode_neg(Decoder& d, Type type) {
  emit_sum(d, type, d.constant(0, type.bits), d.source(1, type), true, false);
}

void decode_abs(Decoder& d, Type type) {
  d.emit_scalar(absolute, Taint::mix, d.destination(0, type), {d.source(1, type)}, type);
}

void decode_sad(Decoder& d, Type type) {
  d.emit_scalar(absolute_difference, Taint::mix, d.destination(0, type),
                {d.source(1, type), d.source(2, type), d.source(3, type)}, type);
}

void decode_dot_product(Decoder& d, Type type) {
  const bool halves = d.opcode() == "dp2a";
  Instruction& dot = d.emit_scalar(dot_product, Taint::mix, d.destination(0, b32),
                                   {d.source(1, b32), d.source(2, b32), d.source(3, b32)},
                                   {type.kind, static_cast<u8>(halves ? 16 : 8)});
  dot.source_type = {d.take_type().kind, 8};
  dot.mode = halves ? 2 * d.take_one({"lo", "hi"}) : 0;
}

}  // namespace

bool decode_integer(Decoder& decoder) {
  constexpr std::pair<std::string_view, void (*)(Decoder&, Type)> opcodes[] = {
      {"add", decode_add},       {"sub", decode_add},          {"addc", decode_add},
      {"subc", decode_add},      {"mul", decode_multiply},     {"mad", decode_multiply},
      {"madc", decode_multiply}, {"mul24", decode_multiply},   {"mad24", decode_multiply},
      {"div", decode_divide},    {"rem", decode_divide},       {"min", decode_extreme},
      {"max", decode_extreme},   {"neg", decode_neg},          {"abs", decode_abs},
      {"sad", decode_sad},       {"dp4a", decode_dot_product}, {"dp2a", decode_dot_product}};
  for (const auto& [opcode, decode] : opcodes) {
    if (opcode != decoder.opcode()) continue;
    decode(decoder, decoder.take_type());
    return true;
  }
  return false;
}

}  // namespace warpcheck::sim
