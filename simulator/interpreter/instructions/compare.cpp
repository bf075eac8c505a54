// setp and set.
#include <cmath>

#include "interpreter/instructions/real_formats.hpp"

namespace warpcheck::sim {
namespace {

/// A comparison is the set of outcomes for which it is true.
enum Outcome : u32 { less = 1, equal = 2, greater = 4, unordered = 8, flushes = 16 };

u32 take_comparison(Decoder& d) {
  // The position of each name is its set of outcomes.
  if (const auto outcomes = d.take_any({"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu",
                                        "equ", "leu", "gtu", "neu", "geu"})) {
    return *outcomes;
  }
  return std::array<u32, 4>{less, less | equal, greater,
                            greater | equal}[d.take_one({"lo", "ls", "hi", "hs"})];
}

template <class T>
void compare(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  using Word = WordOf<T>;
  Frame& frame = *warp.frame;
  const Word* const a = frame.values<Word>(instruction.sources[0]);
  const Word* const b = frame.values<Word>(instruction.sources[1]);
  const auto answer = [&](Outcome outcome) -> Word { return (instruction.mode & outcome) != 0; };
  // Each outcome flips the answer from that for unordered values to its own.
  const Word otherwise = answer(std::is_floating_point_v<T> ? unordered : greater);
  const Word if_less = answer(less) ^ otherwise;
  const Word if_equal = answer(equal) ^ otherwise;
  const Word if_greater = answer(greater) ^ otherwise;
  alignas(32) u32 results[warp_size];
  for (unsigned l = 0; l < warp_size; ++l) {
    const T x = from_word<T>(a[l]);
    const T y = from_word<T>(b[l]);
    Word result = otherwise ^ (x < y ? if_less : 0) ^ (x == y ? if_equal : 0);
    if constexpr (std::is_floating_point_v<T>) result ^= x > y ? if_greater : 0;
    results[l] = result;
  }
  write_lanes(frame.values<u32>(instruction.destinations[0]), results, lanes);
}

/// Compares the 16 bits that the third source says where to find.
u64 compare_halves(const Instruction& i, const Values& v) {
  const auto real = [&](u64 bits) {
    bits = bits >> v[2] & 0xffff;
    return decode_real((i.mode & flushes) != 0 ? flush_half(bits, i.type) : bits, i.type);
  };
  const double a = real(v[0]);
  const double b = real(v[1]);
  return (i.mode & (a < b ? less : a == b ? equal : a > b ? greater : unordered)) != 0;
}

u64 combine(const Instruction& i, const Values& v) {
  return std::array{v[0] & v[1], v[0] | v[1], v[0] ^ v[1]}[i.mode];
}

u64 spread(const Instruction& /*i*/, const Values& v) { return v[0] * v[2] | v[1] * v[2] << 16; }

Handler comparison_of(Type type) {
  const bool wide = type.bits == 64;
  if (type.is_real()) return wide ? vectorized<compare<double>>() : vectorized<compare<float>>();
  if (type.bits == 16)
    return type.is_signed() ? vectorized<compare<s16>>() : vectorized<compare<u16>>();
  if (type.bits < 16) Decoder::refuse();
  if (type.is_signed()) return wide ? vectorized<compare<s64>>() : vectorized<compare<s32>>();
  return wide ? vectorized<compare<u64>>() : vectorized<compare<u32>>();
}

/// Gives one predicate or two: the comparison and its opposite, or those of the two halves.
void emit_comparisons(Decoder& d, Type type, std::span<const Operand> results) {
  const u32 outcomes = take_comparison(d);
  const bool flush = d.take("ftz");
  const auto logic = d.take_any({"and", "or", "xor"});
  Operand a = d.source(1, type);
  Operand b = d.source(2, type);
  if (flush && !type.is_half()) {
    a = emit_flush(d, a);
    b = emit_flush(d, b);
  }
  Operand other;
  if (logic) emit_move(d, other = d.temporary(1), d.source(3, pred));
  for (unsigned k = 0; k < results.size(); ++k) {
    const u32 mode = k == 1 && !type.packed ? outcomes ^ (flushes - 1) : outcomes;

    if (type.is_half()) {
      d.emit_scalar(compare_halves, Taint::mix, results[k],
                    {a, b, d.constant(type.packed ? 16 * k : 0, 32)}, element_of(type))
          .mode = mode | (flush ? u32{flushes} : 0);
    } else {
      const bool equality = !type.is_real() && (outcomes == equal || outcomes == (less | greater));
      d.emit(comparison_of(type), equality ? Taint::equality : Taint::mix, {results[k]}, {a, b})
          .mode = mode;
    }
    d.function().code.back().compares_size = std::has_single_bit(outcomes & (less | greater));
    if (!logic) continue;
    d.emit_scalar(combine, *logic == 2 ? Taint::exclusive_or : Taint::move, results[k],
                  {results[k], other})
        .mode = *logic;
  }
}

void decode_setp(Decoder& d) {
  const Type type = d.take_type();
  std::vector<Operand> results;
  for (const ptx::Operand& item : d.items(0)) results.push_back(d.destination(item, pred));
  if (results.empty() || results.size() > 2) d.refuse();
  emit_comparisons(d, type, results);
}

void decode_set(Decoder& d) {
  const Type result = d.take_type();
  const Type type = d.take_type();
  const std::array results{d.temporary(1), type.packed ? d.temporary(1) : d.constant(0, 1)};
  emit_comparisons(d, type, std::span(results).first(type.packed ? 2 : 1));
  u64 truth = type.packed ? 0xffff : UINT32_MAX;
  if (result.is_real()) truth = result.is_half() ? encode_half(1, result) : to_word(1.0F);
  d.emit_scalar(spread, Taint::mix, d.destination(0, result),
                {results[0], results[1], d.constant(truth, 32)});
}

}  // namespace

bool decode_compare(Decoder& decoder) {
  if (decoder.opcode() != "setp" && decoder.opcode() != "set") return false;
  decoder.opcode() == "setp" ? decode_setp(decoder) : decode_set(decoder);
  return true;
}

}  // namespace warpcheck::sim
