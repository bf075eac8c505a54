// The two- and four-way SIMD instructions behind __vadd4 and its kin, on whole registers.
#include <algorithm>

#include "interpreter/instructions/lanewise.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::string_view operations[] = {"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vavrg"};

/// `mode` holds these above the index of the operation.
enum Option : u32 { saturates = 8, accumulates = 16, second_is_signed = 32 };

u64 compute_parts(const Instruction& i, const Values& v) {
  const unsigned bits = i.type.bits;
  const Type second{(i.mode & second_is_signed) != 0 ? Type::signed_int : Type::unsigned_int,
                    i.type.bits};
  const auto most = static_cast<s64>(low_bits(bits - i.type.is_signed()));
  u64 result = (i.mode & accumulates) != 0 ? v[2] : 0;
  for (unsigned shift = 0; shift < 32; shift += bits) {
    const auto a = static_cast<s64>(extend(v[0] >> shift, i.source_type));
    const auto b = static_cast<s64>(extend(v[1] >> shift, second));
    s64 part =
        std::array{a + b,          a - b,          std::abs(a - b),
                   std::min(a, b), std::max(a, b), (a + b + (a + b >= 0)) >> 1}[i.mode % saturates];
    if ((i.mode & saturates) != 0) part = std::clamp(part, i.type.is_signed() ? ~most : 0, most);
    result += (i.mode & accumulates) != 0 ? part : (part & low_bits(bits)) << shift;
  }
  return result;
}

}  // namespace

bool decode_video(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  const auto* const operation = std::ranges::find(operations, opcode.substr(0, opcode.size() - 1));
  if (operation == std::end(operations) || (opcode.back() != '2' && opcode.back() != '4'))
    return false;
  const u8 bits = opcode.back() == '2' ? 16 : 8;
  Instruction& instruction =
      decoder.emit_scalar(compute_parts, Taint::mix, decoder.destination(0, b32),
                          {decoder.source(1, b32), decoder.source(2, b32), decoder.source(3, b32)});
  instruction.type = {decoder.take_type().kind, bits};
  instruction.source_type = {decoder.take_type().kind, bits};
  instruction.mode = operation - operations;
  if (decoder.take_type().is_signed()) instruction.mode |= second_is_signed;
  if (decoder.take("sat")) instruction.mode |= saturates;
  if (decoder.take("add")) instruction.mode |= accumulates;
  // Without .add the third source only fills lanes that a mask leaves out.
  if ((instruction.mode & accumulates) == 0) instruction.source_count = 2;
  return true;
}

}  // namespace warpcheck::sim
