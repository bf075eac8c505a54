// The instruction forms whose results are recorded on a GPU.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpcheck::test {

/// The documented error of an approximate instruction: |got - recorded| may be
/// `relative` * |recorded| + `absolute`.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// One or a few statements. They read %a, %b, %c and %e and write %d, each followed by 16, 32, 64
/// or p, and may also write %q. The 8 bytes at [%global], [%shared] and [%local] hold operand a
/// at first, and count toward the result.
struct Form {
  std::string text;
  /// For each operand: i integer, n small integer, h f16, b bf16, f f32, d f64, a f32 angle.
  std::string domains;
  Tolerance tolerance;

  bool is_exact() const { return tolerance.relative == 0 && tolerance.absolute == 0; }
};

std::vector<Form> all_forms();

/// A kernel named `name` that takes the operands and the results, and runs the form once a thread.
std::string kernel_text(const std::string& name, const Form& form);

inline constexpr unsigned operands_per_thread = 4;
inline constexpr unsigned results_per_thread = 2;

/// Pairs of edge values first, then random ones. The same on every machine.
std::vector<std::uint64_t> make_operands(const Form& form, unsigned threads);

}  // namespace warpcheck::test
