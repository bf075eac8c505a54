// Makes handlers from functions of one lane's values.
#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

#include "interpreter/decoder.hpp"
#include "interpreter/warp.hpp"

namespace warpcheck::sim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

/// What a register holds a T in.
template <class T>
using WordOf = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
T from_word(WordOf<T> word) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

template <class T>
WordOf<T> to_word(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<WordOf<T>>(value);
  } else {
    return static_cast<WordOf<T>>(value);
  }
}

constexpr u64 low_bits(unsigned count) { return count >= 64 ? UINT64_MAX : (u64{1} << count) - 1; }

/// The low bits of a value, extended as their type says.
constexpr u64 extend(u64 value, Type type) {
  const unsigned spare = 64 - type.bits;
  return type.is_signed() ? static_cast<s64>(value << spare) >> spare : value << spare >> spare;
}

template <class T>
T add(T a, T b) {
  return a + b;
}

template <class T>
T subtract(T a, T b) {
  return a - b;
}

template <class T>
T multiply(T a, T b) {
  return a * b;
}

template <class Word>
void write_lanes(Word* __restrict to, const Word* __restrict values, LaneMask lanes) {
  if (lanes == all_lanes) {
    // A plain loop would become a call of memmove.
    using Vector [[gnu::vector_size(32), gnu::aligned(1)]] = std::uint32_t;
#pragma GCC unroll 8
    for (unsigned i = 0; i < warp_size * sizeof(Word) / sizeof(Vector); ++i)
      reinterpret_cast<Vector*>(to)[i] = reinterpret_cast<const Vector*>(values)[i];
    return;
  }
  const Word mask = lanes;
  for (unsigned l = 0; l < warp_size; ++l) {
    const Word keep = (mask & lane_bits<Word>[l]) == 0 ? ~Word{0} : 0;
    to[l] = (to[l] & keep) | (values[l] & ~keep);
  }
}

bool may_use_avx2();

template <Handler handler>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] void with_avx2(
    Warp& warp, const Instruction& instruction, LaneMask lanes) {
  handler(warp, instruction, lanes);
}

/// The handler, compiled for the widest vectors that this processor has.
template <Handler handler>
Handler vectorized() {
  return may_use_avx2() ? with_avx2<handler> : handler;
}

/// As `mode` of arithmetic: of two NaN operands the first is passed on, and not the second.
inline constexpr u32 first_nan_wins = 1;

/// Gives NaN results the bits that the hardware gives, and notes a case's first.
void finish_nans(Warp& warp, const Instruction& instruction, LaneMask lanes, void* results);

/// Computes all 32 lanes, which is faster than choosing, and keeps those that are active. A
/// function that returns float or double is arithmetic, as opposed to a move of such a value's
/// bits.
template <auto function>
struct Lanewise;

template <class Result, class... Sources, Result (*function)(Sources...)>
struct Lanewise<function> {
  static void run(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    compute(warp, instruction, lanes, std::index_sequence_for<Sources...>());
  }

  template <std::size_t... index>
  static void compute(Warp& warp, const Instruction& instruction, LaneMask lanes,
                      std::index_sequence<index...> /*sources*/) {
    Frame& frame = *warp.frame;
    alignas(32) WordOf<Result> results[warp_size];
    WordOf<Result> nans = 0;
    [&](const WordOf<Sources>*... sources) {
      for (unsigned l = 0; l < warp_size; ++l) {
        const Result result = function(from_word<Sources>(sources[l])...);
        results[l] = to_word(result);
        if constexpr (std::is_floating_point_v<Result>) {
          nans |= lane_bits<WordOf<Result>>[l] & -static_cast<WordOf<Result>>(std::isnan(result));
        }
      }
    }(frame.values<WordOf<Sources>>(instruction.sources[index])...);
    if ((nans & lanes) != 0) [[unlikely]]
      finish_nans(warp, instruction, nans & lanes, results);
    write_lanes(frame.values<WordOf<Result>>(instruction.destinations[0]), results, lanes);
  }
};

template <auto function>
Handler lanewise() {
  return vectorized<Lanewise<function>::run>();
}

/// In the order of the modifiers .rn, .rz, .rm and .rp.
enum class Rounding : u32 { nearest, toward_zero, down, up };

Rounding take_rounding(Decoder& decoder);
/// Makes the instruction's floating-point operations round that way.
void set_rounding(Instruction& instruction, Rounding rounding, bool flushes = false);
/// For .ftz and .sat on 32-bit and 64-bit floating-point values.
Operand emit_flush(Decoder& decoder, Operand value, std::optional<Operand> to = {});
void emit_saturate(Decoder& decoder, Operand value);

}  // namespace warpcheck::sim
