// One subject, whose operation has the mistake that the environment variable MISTAKE names.

#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include <warpcheck/operation.hpp>

namespace {

bool has(std::string_view mistake) {
  const char* const chosen = std::getenv("MISTAKE");
  return chosen != nullptr && mistake == chosen;
}

template <class T, class Index>
struct Scale {
  static constexpr const char* name = "scale";
  Index length;
  const T* x;
  double plain_factor = 2;
  T factor;
  T* y;

  void declare(warpcheck::Operands& operands) {
    operands.size("length", length);
    const auto input = operands.input("x", x, has("unknown_size") ? "lenght" : "length");
    if (has("unsuited")) input.lower();
    if (has("wrong_type")) operands.scalar("plain_factor", plain_factor);
    if (!has("forgotten")) operands.scalar("factor", factor);
    if (!has("no_output")) operands.output(has("twice") ? "x" : "y", y, "length");
  }

  void reference() const {
    if (has("throws")) throw std::runtime_error("no such luck");
    if (has("aborts")) std::abort();
    if (has("overruns")) y[length] = 0;
    for (Index i = has("unwritten") ? 1 : 0; i < length; ++i)
      y[i] = (has("accumulates") ? y[i] : 0) + factor * x[i];
  }
};

const auto subject = warpcheck::subject<Scale, double>("scale")
                         .accepts(warpcheck::Memory::pageable)
                         .sizes(1, 40)
                         .run([](const auto& a) {
                           for (int i = 0; i < a.length; ++i) a.y[i] = a.factor * a.x[i];
                         });

}  // namespace
