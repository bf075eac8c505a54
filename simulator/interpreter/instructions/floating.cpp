// Arithmetic in single and double precision. Approximate instructions give the correctly rounded
// result, which is within their documented error.
#include <algorithm>
#include <cmath>
#include <limits>

#include "interpreter/instructions/lanewise.hpp"

namespace warpcheck::sim {
namespace {

template <class T>
T divide(T a, T b) {
  return a / b;
}
template <class T>
T multiply_add(T a, T b, T c) {
  return std::fma(a, b, c);
}
template <class T>
T reciprocal(T a) {
  return 1 / a;
}
template <class T>
T square_root(T a) {
  return std::sqrt(a);
}
template <class T>
T reciprocal_root(T a) {
  return 1 / std::sqrt(static_cast<double>(a));
}
template <class T>
T negate(T a) {
  return -a;
}
template <class T>
T absolute(T a) {
  return std::abs(a);
}
template <class T>
WordOf<T> copy_sign(T sign, T a) {
  return to_word(std::copysign(a, sign));
}

float sine(float a) { return std::sin(a); }
float cosine(float a) { return std::cos(a); }
float logarithm(float a) { return std::log2(a); }
float exponential(float a) { return std::exp2(a); }
float hyperbolic_tangent(float a) { return std::tanh(a); }

/// The divisor's reciprocal is flushed to zero.
float divide_approximately(float a, float b) {
  return std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b;
}

/// The fast double-precision forms see and give only the upper half of the bits.
template <double (*function)(double)>
u64 on_upper_half(u64 a) {
  constexpr u64 upper = 0xffffffff00000000;
  const double result = function(from_word<double>(a & upper));
  return std::isnan(result) ? 0x7fffffff00000000 : to_word(result) & upper;
}

/// A number wins over NaN, and -0 is less than +0.
template <class T, bool is_max>
T extreme(T a, T b) {
  const WordOf<T> both = is_max ? to_word(a) & to_word(b) : to_word(a) | to_word(b);
  const bool takes_a = (is_max ? a > b : a < b) | std::isnan(b);
  return a == b ? from_word<T>(both) : takes_a ? a : b;
}

template <bool is_max>
float extreme_or_nan(float a, float b) {
  return std::isunordered(a, b) ? a + b : extreme<float, is_max>(a, b);
}

u64 test_class(const Instruction& i, const Values& v) {
  const int found = i.type.bits == 64 ? std::fpclassify(from_word<double>(v[0]))
                                      : std::fpclassify(from_word<float>(v[0]));
  const bool answers[] = {found != FP_NAN && found != FP_INFINITE,
                          found == FP_INFINITE,
                          found != FP_NAN,
                          found == FP_NAN,
                          found == FP_NORMAL || found == FP_ZERO,
                          found == FP_SUBNORMAL};
  return answers[i.mode];
}

struct Operation {
  Handler run = nullptr;
  unsigned sources = 0;
};

template <class T>
Operation common_operation(std::string_view opcode) {
  if (opcode == "add") return {lanewise<add<T>>(), 2};
  if (opcode == "sub") return {lanewise<subtract<T>>(), 2};
  if (opcode == "mul") return {lanewise<multiply<T>>(), 2};
  if (opcode == "div") return {lanewise<divide<T>>(), 2};
  if (opcode == "fma" || opcode == "mad") return {lanewise<multiply_add<T>>(), 3};
  if (opcode == "rcp") return {lanewise<reciprocal<T>>(), 1};
  if (opcode == "sqrt") return {lanewise<square_root<T>>(), 1};
  if (opcode == "rsqrt") return {Lanewise<reciprocal_root<T>>::run, 1};
  if (opcode == "neg") return {lanewise<negate<T>>(), 1};
  if (opcode == "abs") return {lanewise<absolute<T>>(), 1};
  if (opcode == "min") return {lanewise<extreme<T, false>>(), 2};
  if (opcode == "max") return {lanewise<extreme<T, true>>(), 2};
  if (opcode == "copysign") return {Lanewise<copy_sign<T>>::run, 2};
  return {};
}

Operation single_operation(Decoder& d, bool approximate) {
  const std::string_view opcode = d.opcode();
  if (opcode == "sin") return {Lanewise<sine>::run, 1};
  if (opcode == "cos") return {Lanewise<cosine>::run, 1};
  if (opcode == "lg2") return {Lanewise<logarithm>::run, 1};
  if (opcode == "ex2") return {Lanewise<exponential>::run, 1};
  if (opcode == "tanh") return {Lanewise<hyperbolic_tangent>::run, 1};
  if (opcode == "div" && approximate) return {Lanewise<divide_approximately>::run, 2};
  if (opcode == "min" && d.take("NaN")) return {Lanewise<extreme_or_nan<false>>::run, 2};
  if (opcode == "max" && d.take("NaN")) return {Lanewise<extreme_or_nan<true>>::run, 2};
  if (opcode == "div") d.take("full");
  return common_operation<float>(opcode);
}

Operation double_operation(std::string_view opcode, bool fast) {
  if (fast && opcode == "rcp") return {Lanewise<on_upper_half<reciprocal<double>>>::run, 1};
  if (fast && opcode == "rsqrt") return {Lanewise<on_upper_half<reciprocal_root<double>>>::run, 1};
  return common_operation<double>(opcode);
}

using Sources = std::array<Operand, 3>;

struct Options {
  Rounding rounding;
  bool flushes;
  bool saturates;
};

void emit_operation(Decoder& d, Operation operation, Options options, Operand to, Sources sources) {
  for (unsigned i = 0; options.flushes && i < operation.sources; ++i) {
    sources[i] = emit_flush(d, sources[i]);
  }
  Instruction& instruction =
      d.emit(operation.run, Taint::mix, {to}, {sources[0], sources[1], sources[2]});
  instruction.source_count = operation.sources;
  if (d.opcode() == "div") instruction.mode = first_nan_wins;
  // Only a product or a quotient can round up from a subnormal number to a normal one.
  const bool scales = d.opcode() == "mul" || d.opcode() == "div" || operation.sources == 3;
  set_rounding(instruction, options.rounding, options.flushes && scales);
  if (options.flushes) emit_flush(d, to, to);
  if (options.saturates) emit_saturate(d, to);
}

void emit_on_pairs(Decoder& d, Operation operation, Options options, Operand to, Sources sources) {
  const std::array results{d.temporary(32), d.temporary(32)};
  for (const unsigned half : {0U, 1U}) {
    Sources halves{};
    for (unsigned i = 0; i < operation.sources; ++i) halves[i] = emit_half(d, sources[i], half);
    emit_operation(d, operation, options, results[half], halves);
  }
  emit_join(d, to, results[0], results[1]);
}

}  // namespace

bool decode_floating(Decoder& decoder) {
  const auto type = decoder.peek_type();
  if (!type || !type->is_real()) return false;
  decoder.take_type();
  if (decoder.opcode() == "testp") {
    decoder
        .emit_scalar(test_class, Taint::mix, decoder.destination(0, pred),
                     {decoder.source(1, *type)}, *type)
        .mode =
        decoder.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    return true;
  }

  const bool approximate = decoder.take("approx");
  const bool flushes = decoder.take("ftz");
  const Operation operation = type->bits == 64 && !type->packed
                                  ? double_operation(decoder.opcode(), approximate && flushes)
                                  : single_operation(decoder, approximate);
  if (operation.run == nullptr || decoder.operand_count() != operation.sources + 1)
    decoder.refuse();
  const Options options{take_rounding(decoder), flushes, decoder.take("sat")};
  Sources sources{};
  for (unsigned i = 0; i < operation.sources; ++i) sources[i] = decoder.source(i + 1, *type);
  const Operand to = decoder.destination(0, *type);
  (type->packed ? emit_on_pairs : emit_operation)(decoder, operation, options, to, sources);
  return true;
}

}  // namespace warpcheck::sim
