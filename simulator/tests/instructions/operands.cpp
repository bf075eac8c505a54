// The operands of a form, and the kernel round it.
#include <bit>
#include <cmath>
#include <random>

#include "forms.hpp"

namespace warpcheck::test {
namespace {

using Values = std::vector<std::uint64_t>;

Values real_edges(int fraction_bits, int exponent_bits) {
  const std::uint64_t unit = std::uint64_t{1} << fraction_bits;
  const std::uint64_t infinity = ((std::uint64_t{1} << exponent_bits) - 1) * unit;
  const std::uint64_t one = infinity / unit / 2 * unit;
  const std::uint64_t sign = unit << exponent_bits;
  const auto power = [&](int exponent) { return std::min(one + exponent * unit, infinity - unit); };
  // Zeros, subnormal numbers, the neighbours of 1, ties, the limits of the integers, and NaNs.
  return {0,
          sign,
          1,
          sign | 1,
          unit - 1,
          unit,
          sign | unit,
          one - unit,
          one - 1,
          one,
          sign | one,
          one + 1,
          one + unit / 2,
          sign | (power(1) + unit / 4),
          power(7),
          power(8) - 1,
          power(15),
          power(16),
          sign | power(31),
          power(31),
          power(32),
          power(63),
          sign | power(63),
          power(64),
          infinity - 1,
          sign | (infinity - 1),
          infinity,
          sign | infinity,
          infinity + unit / 2,
          infinity + 5,
          sign | (infinity + unit / 2 + 3),
          sign | (one - unit)};
}

Values edges(char domain) {
  switch (domain) {
    case 'h':
      return real_edges(10, 5);
    case 'b':
      return real_edges(7, 8);
    case 'f':
      return real_edges(23, 8);
    case 'd':
      return real_edges(52, 11);
    case 'a':
      return {0, 0x80000000, 0x3f800000, 0x3fc90fdb, 0x40490fda, 0x7f800000, 0x7fc00000};
    case 'n':
      return {0,  1,  2,  7,  8,  15,  16,  17,  24,         31,
              32, 33, 63, 64, 65, 255, 256, 257, UINT64_MAX, UINT64_MAX - 1};
    default:
      break;
  }
  Values values{0, 1, 2, 3, UINT64_MAX, UINT64_MAX - 1};
  for (const int bits : {7, 8, 15, 16, 23, 24, 31, 32, 53, 63}) {
    const std::uint64_t power = std::uint64_t{1} << bits;
    values.insert(values.end(), {power - 1, power});
    if (bits % 8 == 7) values.push_back(-power);
  }
  values.push_back((1U << 24) + 1);
  return values;
}

std::uint64_t random_value(char domain, std::mt19937_64& random) {
  const std::uint64_t bits = random();
  const std::uint64_t choice = random();
  // Most values are of about one size, so that sums cancel and round.
  const double moderate =
      std::ldexp(static_cast<std::int64_t>(bits), static_cast<int>(choice / 4 % 12) - 66);
  if (domain == 'n') return bits % 70;
  if (domain == 'a')
    return std::bit_cast<std::uint32_t>(
        static_cast<float>(static_cast<std::int64_t>(bits) * 0x3p-63));
  if (choice % 4 == 0 || domain == 'h') return bits;
  if (domain == 'i') return static_cast<std::int64_t>(bits) >> choice / 4 % 64;
  if (domain == 'd') return std::bit_cast<std::uint64_t>(moderate);
  const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(moderate));
  return domain == 'b' ? std::rotl(single, 16) : single;
}

}  // namespace

std::vector<std::uint64_t> make_operands(const Form& form, unsigned threads) {
  std::mt19937_64 random(1);
  Values operands(std::size_t{threads} * operands_per_thread);
  for (std::size_t k = 0; k < form.domains.size(); ++k) {
    const char domain = form.domains[k];
    const Values special = edges(domain);
    const bool has_all_pairs = threads >= 2048;
    for (unsigned t = 0; t < threads; ++t) {
      const std::uint64_t choices[] = {has_all_pairs ? t / 32 : t, has_all_pairs ? t % 32 : 7 * t,
                                       random(), random()};
      std::uint64_t value =
          t < threads / 2 ? special[choices[k] % special.size()] : random_value(domain, random);
      if (t < threads / 2 && (domain == 'h' || domain == 'b'))
        value |= special[choices[2] % 32] << 16;
      operands[t * operands_per_thread + k] = value;
    }
  }
  return operands;
}

std::string kernel_text(const std::string& name, const Form& form) {
  std::string text = ".visible .entry " + name + R"((.param .u64 operands, .param .u64 results) {
  .shared .align 8 .b8 shared_cells[512];
  .local .align 8 .b8 local_cell[8];
  .reg .b64 %in, %global, %shared, %local, %wide;
  .reg .b32 %thread, %index;
  .reg .pred %q;
  mov.u32 %thread, %tid.x;
  mov.u32 %index, %ctaid.x;
  mad.lo.u32 %index, %index, 64, %thread;
  ld.param.u64 %in, [operands];
  mad.wide.u32 %in, %index, 32, %in;
  ld.param.u64 %global, [results];
  mad.wide.u32 %global, %index, 16, %global;
  mov.u64 %shared, shared_cells;
  mad.wide.u32 %shared, %thread, 8, %shared;
  mov.u64 %local, local_cell;
  mov.pred %q, 0;
)";
  int offset = 0;
  const auto declare = [&](const std::string& r) {
    text += ".reg .b64 " + r + "64; .reg .b32 " + r + "32; .reg .b16 " + r + "16; .reg .pred " + r +
            "p;\n";
    text += r == "%d" ? "mov.b64 %d64, 0;\n"
                      : "ld.global.u64 " + r + "64, [%in+" + std::to_string(offset) + "];\n";
    text += "cvt.u32.u64 " + r + "32, " + r + "64; cvt.u16.u64 " + r + "16, " + r + "64;\n";
    text += "and.b32 %index, " + r + "32, 1; setp.ne.u32 " + r + "p, %index, 0;\n";
    offset += 8;
  };
  for (const char* r : {"%a", "%b", "%c", "%e", "%d"}) declare(r);
  std::string space = "global";
  for (const char* other : {"shared", "local"}) {
    if (form.text.find(other) != std::string::npos) space = other;
  }
  const std::string cell = "[%" + space + "]";
  // Volatile, so that the GPU really reads the cell.
  const std::string read_back = space == "local" ? "\nld." : "\nld.volatile.";
  return text + "st." + space + ".u64 " + cell + ", %a64;\n" + form.text + read_back + space +
         ".u64 %wide, " + cell + R"(;
  st.global.u64 [%global], %wide;
  cvt.u64.u32 %wide, %d32; xor.b64 %d64, %d64, %wide;
  cvt.u64.u16 %wide, %d16; xor.b64 %d64, %d64, %wide;
  selp.b64 %wide, 1, 0, %dp; xor.b64 %d64, %d64, %wide;
  selp.b64 %wide, 0x100000000, 0, %q; xor.b64 %d64, %d64, %wide;
  st.global.u64 [%global+8], %d64;
}
)";
}

}  // namespace warpcheck::test
