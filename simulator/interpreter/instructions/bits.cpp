// Logic, shifts and bit fields.
#include <algorithm>

#include "interpreter/instructions/lanewise.hpp"

namespace warpcheck::sim {
namespace {

template <class T>
T bit_and(T a, T b) {
  return a & b;
}
template <class T>
T bit_or(T a, T b) {
  return a | b;
}
template <class T>
T bit_xor(T a, T b) {
  return a ^ b;
}

// A shift by the whole width or more moves every bit out.
template <class T>
T shift_left(T a, u32 by) {
  constexpr u32 width = 8 * sizeof(T);
  return static_cast<T>(a << static_cast<T>(by & (width - 1))) & -static_cast<T>(by < width);
}

template <class T>
T shift_right(T a, u32 by) {
  constexpr u32 width = 8 * sizeof(T);
  const T shifted = a >> static_cast<T>(std::min(by, width - 1));
  return std::is_signed_v<T> ? shifted : shifted & -static_cast<T>(by < width);
}

u64 shift_right_narrow(const Instruction& i, const Values& v) {
  return static_cast<s64>(extend(v[0], i.type)) >> std::min<u64>(v[1], 63);
}

u64 logical_not(const Instruction& /*i*/, const Values& v) { return v[0] == 0; }
u64 count_ones(const Instruction& /*i*/, const Values& v) { return std::popcount(v[0]); }
u64 count_leading(const Instruction& i, const Values& v) {
  return i.type.bits - std::bit_width(v[0]);
}

u64 reverse(const Instruction& i, const Values& v) {
  u64 reversed = 0;
  for (unsigned bit = 0; bit < i.type.bits; ++bit) reversed = reversed << 1 | (v[0] >> bit & 1);
  return reversed;
}

u64 find_top_bit(const Instruction& i, const Values& v) {
  u64 bits = extend(v[0], i.type);
  if (i.type.is_signed() && static_cast<s64>(bits) < 0) bits = ~bits;
  if (bits == 0) return UINT32_MAX;
  return i.mode != 0 ? i.type.bits - std::bit_width(bits) : std::bit_width(bits) - 1;
}

u64 find_nth_set(const Instruction& /*i*/, const Values& v) {
  const auto offset = static_cast<s32>(v[2]);
  s64 wanted = std::abs(s64{offset});
  for (u64 bit = v[1]; bit < 32; bit += offset < 0 ? -1 : 1) {
    if ((v[0] >> bit & 1) != 0 && --wanted <= 0) return bit;
    if (offset == 0) break;
  }
  return UINT32_MAX;
}

/// A position or a length. The 32-bit forms look at its low byte only.
unsigned field_operand(const Instruction& i, u64 value) {
  return i.type.bits == 32 ? value & 0xff : std::min<u64>(value, 0xff);
}

u64 extract_field(const Instruction& i, const Values& v) {
  const unsigned length = std::min(field_operand(i, v[2]), 64U);
  if (length == 0) return 0;
  const unsigned position = field_operand(i, v[1]);
  const u64 value = extend(v[0], i.type);
  const u64 shifted =
      i.type.is_signed() ? shift_right<s64>(value, position) : shift_right<u64>(value, position);
  return extend(shifted, {i.type.kind, static_cast<u8>(length)});
}

u64 insert_field(const Instruction& i, const Values& v) {
  const unsigned position = field_operand(i, v[2]);
  const u64 field = shift_left(low_bits(field_operand(i, v[3])), position);
  return (v[1] & ~field) | (shift_left(v[0], position) & field);
}

/// `mode` bit 0 clamps an amount to 32, which otherwise wraps.
unsigned amount(const Instruction& i, u64 value) {
  return (i.mode & 1) != 0 ? std::min<u64>(value, 32) : value % 32;
}

u64 make_mask(const Instruction& i, const Values& v) {
  return low_bits(amount(i, v[1])) << amount(i, v[0]);
}

u64 extend_low_bits(const Instruction& i, const Values& v) {
  const unsigned bits = amount(i, v[1]);
  return bits == 0 ? 0 : extend(v[0], {i.type.kind, static_cast<u8>(bits)});
}

u64 funnel_shift(const Instruction& i, const Values& v) {
  const u64 both = v[1] << 32 | v[0];
  return (i.mode & 2) != 0 ? both >> amount(i, v[2]) : both << amount(i, v[2]) >> 32;
}

u64 permute(const Instruction& i, const Values& v) {
  // The named modes are fixed selectors, chosen by the two low bits.
  constexpr u16 selectors[6][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  const u64 selector = i.mode == 0 ? v[2] : selectors[i.mode - 1][v[2] % 4];
  const u64 bytes = v[1] << 32 | v[0];
  u64 result = 0;
  for (unsigned k = 0; k < 4; ++k) {
    u64 byte = bytes >> (selector >> 4 * k & 7) * 8 & 0xff;
    if ((selector >> 4 * k & 8) != 0) byte = byte >= 0x80 ? 0xff : 0;
    result |= byte << 8 * k;
  }
  return result;
}

u64 look_up(const Instruction& /*i*/, const Values& v) {
  u64 result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const auto literal = [&](unsigned k) { return (row >> (2 - k) & 1) != 0 ? v[k] : ~v[k]; };
    if ((v[3] >> row & 1) != 0) result |= literal(0) & literal(1) & literal(2);
  }
  return result;
}

bool decode_logic(Decoder& d) {
  const std::string_view opcode = d.opcode();
  if (opcode != "and" && opcode != "or" && opcode != "xor" && opcode != "not") return false;
  const Type type = d.take_type();
  const bool wide = type.bits == 64;
  const Operand a = d.source(1, type);
  const Operand b = opcode == "not" ? d.constant(UINT64_MAX, type.bits) : d.source(2, type);
  const Operand to = d.destination(0, type);
  if (opcode == "and") {
    d.emit(wide ? lanewise<bit_and<u64>>() : lanewise<bit_and<u32>>(), Taint::move, {to}, {a, b});
  } else if (opcode == "or") {
    d.emit(wide ? lanewise<bit_or<u64>>() : lanewise<bit_or<u32>>(), Taint::blend, {to}, {a, b});
  } else {
    d.emit(wide ? lanewise<bit_xor<u64>>() : lanewise<bit_xor<u32>>(), Taint::exclusive_or, {to},
           {a, b});
  }
  return true;
}

bool decode_shift(Decoder& d) {
  if (d.opcode() != "shl" && d.opcode() != "shr") return false;
  const Type type = d.take_type();
  const bool wide = type.bits == 64;
  const Operand a = d.source(1, type);
  const Operand by = d.source(2, b32);
  const Operand to = d.destination(0, type);
  Handler run = wide ? lanewise<shift_left<u64>>() : lanewise<shift_left<u32>>();
  if (d.opcode() == "shr" && type.bits < 32) {
    d.emit_scalar(shift_right_narrow, Taint::shift, to, {a, by}, type);
    return true;
  }
  if (d.opcode() == "shr" && type.is_signed()) {
    run = wide ? lanewise<shift_right<s64>>() : lanewise<shift_right<s32>>();
  } else if (d.opcode() == "shr") {
    run = wide ? lanewise<shift_right<u64>>() : lanewise<shift_right<u32>>();
  }
  d.emit(run, Taint::shift, {to}, {a, by});
  return true;
}

struct FieldOpcode {
  std::string_view name;
  ScalarFunction function;
  Taint taint;
  /// For the result and each source: 't' if it has the instruction's type, 'w' if it is 32 bits.
  std::string_view operands;
};

constexpr FieldOpcode field_opcodes[] = {
    {"cnot", logical_not, Taint::mix, "tt"},     {"popc", count_ones, Taint::mix, "wt"},
    {"clz", count_leading, Taint::mix, "wt"},    {"brev", reverse, Taint::move, "tt"},
    {"bfind", find_top_bit, Taint::mix, "wt"},   {"fns", find_nth_set, Taint::mix, "wwww"},
    {"bfe", extract_field, Taint::move, "ttww"}, {"bfi", insert_field, Taint::blend, "tttww"},
    {"bmsk", make_mask, Taint::mix, "www"},      {"szext", extend_low_bits, Taint::move, "www"},
    {"shf", funnel_shift, Taint::blend, "wwww"}, {"prmt", permute, Taint::blend, "wwww"},
    {"lop3", look_up, Taint::move, "wwwww"}};

u32 take_mode(Decoder& d) {
  if (d.opcode() == "prmt") {
    return d.take_any({"", "f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}).value_or(0);
  }
  if (d.opcode() == "bfind") return d.take("shiftamt");
  const u32 clamps = d.take_any({"wrap", "clamp"}).value_or(0);
  return d.opcode() == "shf" ? clamps + 2 * d.take_one({"l", "r"}) : clamps;
}

}  // namespace

bool decode_bits(Decoder& decoder) {
  if (decode_logic(decoder) || decode_shift(decoder)) return true;
  const auto* const opcode = std::ranges::find(field_opcodes, decoder.opcode(), &FieldOpcode::name);
  if (opcode == std::end(field_opcodes)) return false;
  const Type type = decoder.take_type();
  const auto type_of = [&](std::size_t i) { return opcode->operands[i] == 't' ? type : b32; };
  std::array<Operand, 4> sources{};
  for (std::size_t i = 1; i < opcode->operands.size(); ++i) {
    sources[i - 1] = decoder.source(i, type_of(i));
  }
  Instruction& instruction =
      decoder.emit_scalar(opcode->function, opcode->taint, decoder.destination(0, type_of(0)),
                          {sources[0], sources[1], sources[2], sources[3]}, type);
  instruction.source_count = opcode->operands.size() - 1;
  instruction.mode = take_mode(decoder);
  return true;
}

}  // namespace warpcheck::sim
