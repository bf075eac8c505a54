// Arithmetic on f16 and bf16, alone and in pairs.
#include <algorithm>
#include <cmath>

#include "interpreter/instructions/real_formats.hpp"

namespace warpcheck::sim {
namespace {

struct Operation {
  std::string_view opcode;
  unsigned sources;
  double (*compute)(double a, double b, double c);
};

double least(double a, double b, double /*c*/) {
  return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b;
}

constexpr Operation operations[] = {
    {"add", 2, [](double a, double b, double) { return sum_for_rounding(a, b); }},
    {"sub", 2, [](double a, double b, double) { return sum_for_rounding(a, -b); }},
    {"mul", 2, [](double a, double b, double) { return a * b; }},
    {"fma", 3, [](double a, double b, double c) { return sum_for_rounding(a * b, c); }},
    {"neg", 1, [](double a, double, double) { return -a; }},
    {"abs", 1, [](double a, double, double) { return std::abs(a); }},
    {"min", 2, least},
    {"max", 2, [](double a, double b, double c) { return -least(-a, -b, c); }},
    {"ex2", 1, [](double a, double, double) { return std::exp2(a); }},
    {"tanh", 1, [](double a, double, double) { return std::tanh(a); }},
};

/// `mode` holds these above the index of the operation.
enum Option : u32 { flushes = 16, saturates = 32, clamps_at_zero = 64, keeps_nan = 128 };

u64 compute_halves(const Instruction& i, const Values& v) {
  const Type element = element_of(i.type);
  const auto flushed = [&](u64 bits) {
    return (i.mode & flushes) != 0 ? flush_half(bits, element) : bits;
  };
  u64 results = 0;
  for (unsigned shift = 0; shift < i.type.bits; shift += 16) {
    const auto real = [&](unsigned k) {
      return decode_real(flushed(v[k] >> shift & 0xffff), element);
    };
    double result = operations[i.mode % flushes].compute(real(0), real(1), real(2));
    if ((i.mode & keeps_nan) != 0 && std::isunordered(real(0), real(1))) result = std::nan("");
    if ((i.mode & clamps_at_zero) != 0 && result <= 0) result = 0;
    if ((i.mode & saturates) != 0) result = result > 0 ? std::min(result, 1.0) : 0;
    // What counts as tiny is decided with all bits of the fraction, which twice the result has.
    const double least_normal = element.kind == Type::bfloat ? 0x1p-126 : 0x1p-14;
    if ((i.mode & flushes) != 0 &&
        std::abs(decode_real(encode_half(2 * result, element), element)) < 2 * least_normal) {
      result *= 0;
    }
    results |= flushed(encode_half(result, element)) << shift;
  }
  return results;
}

}  // namespace

bool decode_half(Decoder& decoder) {
  const auto type = decoder.peek_type();
  const auto* const operation = std::ranges::find(operations, decoder.opcode(), &Operation::opcode);
  if (!type || !type->is_half() || operation == std::end(operations)) return false;
  decoder.take_type();
  decoder.take_any({"rn", "approx"});
  std::array<Operand, 3> sources{};
  for (unsigned i = 0; i < operation->sources; ++i) sources[i] = decoder.source(i + 1, *type);
  Instruction& instruction =
      decoder.emit_scalar(compute_halves, Taint::halves, decoder.destination(0, *type),
                          {sources[0], sources[1], sources[2]}, *type);
  instruction.source_count = operation->sources;
  instruction.mode = operation - operations;
  if (decoder.take("ftz")) instruction.mode |= flushes;
  if (decoder.take("sat")) instruction.mode |= saturates;
  if (decoder.take("relu")) instruction.mode |= clamps_at_zero;
  if (decoder.take("NaN")) instruction.mode |= keeps_nan;
  return true;
}

}  // namespace warpcheck::sim
