#include "interpreter/instructions/lanewise.hpp"

#include <xmmintrin.h>

#include <cfenv>

#include "interpreter/diagnosis.hpp"
#include "report/settings.hpp"

namespace warpcheck::sim {
namespace {

void run_scalar(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Frame& frame = *warp.frame;
  Values values{};
  for (const unsigned lane : Each(lanes)) {
    for (unsigned i = 0; i < instruction.source_count; ++i) {
      values[i] = frame.get(instruction.sources[i], lane);
    }
    frame.set(instruction.destinations[0], lane, instruction.scalar(instruction, values));
  }
}

/// The processor flushes the same results as the GPU: those that are tiny after rounding.
template <int direction, bool flushes>
void run_rounded(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (direction != FE_TONEAREST) std::fesetround(direction);
  if (flushes) _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  instruction.inner(warp, instruction, lanes);
  if (flushes) _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
  if (direction != FE_TONEAREST) std::fesetround(FE_TONEAREST);
}

template <bool flushes>
constexpr Handler rounding_wrappers[] = {
    run_rounded<FE_TONEAREST, flushes>, run_rounded<FE_TOWARDZERO, flushes>,
    run_rounded<FE_DOWNWARD, flushes>, run_rounded<FE_UPWARD, flushes>};

bool is_nan(u64 bits, bool wide) {
  return wide ? (bits & INT64_MAX) > 0x7ff0000000000000 : (bits & INT32_MAX) > 0x7f800000;
}

u32 flush_single(u32 bits) { return (bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits; }
u64 flush_double(u64 bits) { return (bits & 0x7ff0000000000000) == 0 ? bits & INT64_MIN : bits; }

template <class T>
WordOf<T> saturate(T value) {
  return to_word<T>(value > 0 ? (value < 1 ? value : 1) : 0);
}

}  // namespace

bool may_use_avx2() {
  return !settings().portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}

Instruction& Decoder::emit_scalar(ScalarFunction compute, Taint taint, Operand destination,
                                  std::initializer_list<Operand> sources, Type type) {
  Instruction& instruction = emit(run_scalar, taint, {destination}, sources);
  instruction.scalar = compute;
  instruction.type = type;
  return instruction;
}

// In single precision every NaN result is the same. In double precision a NaN operand is passed on,
// quieted.
void finish_nans(Warp& warp, const Instruction& instruction, LaneMask lanes, void* results) {
  Frame& frame = *warp.frame;
  for (const unsigned lane : Each(lanes)) {
    std::optional<u64> inherited;
    bool from_defined = true;
    for (const unsigned i : {0, 2, 1}) {
      if (i >= instruction.source_count || (inherited && instruction.mode == first_nan_wins))
        continue;
      const Operand source = instruction.sources[i];
      if (is_nan(frame.get(source, lane), source.is_wide())) inherited = frame.get(source, lane);
      from_defined = from_defined && frame.shadow(source, lane).bits == 0;
    }
    if (!inherited && from_defined) note_nan(warp, instruction, lane);
    if (instruction.destinations[0].is_wide()) {
      static_cast<u64*>(results)[lane] = inherited.value_or(0xfff8000000000000) | u64{1} << 51;
    } else {
      static_cast<u32*>(results)[lane] = 0x7fffffff;
    }
  }
}

Rounding take_rounding(Decoder& decoder) {
  return static_cast<Rounding>(decoder.take_any({"rn", "rz", "rm", "rp"}).value_or(0));
}

void set_rounding(Instruction& instruction, Rounding rounding, bool flushes) {
  if (rounding == Rounding::nearest && !flushes) return;
  const Handler* const wrappers = flushes ? rounding_wrappers<true> : rounding_wrappers<false>;
  instruction.inner = std::exchange(instruction.run, wrappers[static_cast<u32>(rounding)]);
}

Operand emit_flush(Decoder& decoder, Operand value, std::optional<Operand> to) {
  if (!to) to = decoder.temporary(value.bits);
  decoder.emit(value.is_wide() ? Lanewise<flush_double>::run : lanewise<flush_single>(), Taint::mix,
               {*to}, {value});
  return *to;
}

void emit_saturate(Decoder& decoder, Operand value) {
  decoder.emit(value.is_wide() ? Lanewise<saturate<double>>::run : Lanewise<saturate<float>>::run,
               Taint::mix, {value}, {value});
}

}  // namespace warpcheck::sim
