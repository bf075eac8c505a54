// Host code that gives up accuracy by design. Each is declared twice: silent, and saying so. Some
// have a real fault too.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/host_ilu0.hpp"

namespace corpus {
namespace {

using warpcheck::Memory;
using Store = std::function<Block(Block)>;

template <class Declaration>
Declaration small(Declaration declaration) {
  return declaration.accepts(Memory::pageable).sizes(1, 40).short_sweep();
}

auto jacobi(const std::string& name) { return small(warpcheck::jacobi<double>("design_" + name)); }
auto ilu0(const std::string& name) { return small(warpcheck::ilu0<double>("design_" + name)); }
auto spmv(const std::string& name) {
  return small(warpcheck::spmv<double>("design_" + name))
      .square_blocks()
      .block_sizes(1, 4)
      .row_lengths(0, 40);
}
auto tridiagonal(const std::string& name) {
  return small(warpcheck::tridiagonal<double>("design_" + name)).batches(1, 40);
}

/// Solves a x = b by reflections, for a b of any width.
Block householder(int n, Block a, Block b) {
  const int width = static_cast<int>(b.size()) / n;
  for (int k = 0; k < n; ++k) {
    std::vector<double> v(n);
    double norm = 0;
    for (int i = k; i < n; ++i) norm = std::hypot(norm, v[i] = a[i * n + k]);
    for (double& entry : v) entry /= norm;
    v[k] += std::copysign(1, v[k]);
    for (auto [block, columns] : {std::pair{&a, n}, {&b, width}}) {
      for (int j = 0; j < columns; ++j) {
        double dot = 0;
        for (int i = k; i < n; ++i) dot += v[i] * (*block)[i * columns + j];
        for (int i = k; i < n; ++i) (*block)[i * columns + j] -= dot / std::abs(v[k]) * v[i];
      }
    }
  }
  for (int at = n * width - 1; at >= 0; --at) {
    const int i = at / width;
    for (int k = i + 1; k < n; ++k) b[at] -= a[i * n + k] * b[k * width + at % width];
    b[at] /= a[i * n + i];
  }
  return b;
}

void solve_by_householder(const warpcheck::TridiagonalArguments<double>& a) {
  for (int first = 0; first < a.n * a.batch; first += a.n) {
    Block dense(a.n * a.n);
    for (int i = 0; i < a.n; ++i) {
      if (i > 0) dense[i * a.n + i - 1] = a.lower[first + i];
      dense[i * a.n + i] = a.diag[first + i];
      if (i + 1 < a.n) dense[i * a.n + i + 1] = a.upper[first + i];
    }
    std::ranges::copy(householder(a.n, dense, Block(a.rhs + first, a.rhs + first + a.n)),
                      a.x + first);
  }
}

/// To a type with that many binary digits, whose normal numbers lie between those powers of two.
Store rounding(int digits, int least_exponent, int most_exponent) {
  return [=](Block block) {
    for (double& entry : block) {
      const int last = std::max(std::ilogb(entry), least_exponent) + 1 - digits;
      entry = std::ldexp(std::nearbyint(std::ldexp(entry, -last)), last);
      if (std::ilogb(entry) >= most_exponent) entry *= HUGE_VAL;
    }
    return block;
  };
}

Block in_8_bits(Block block) {
  double step = 0;
  for (const double entry : block) step = std::max(step, std::abs(entry) / 127);
  for (double& entry : block) entry = step == 0 ? 0 : std::nearbyint(entry / step) * step;
  return block;
}

auto multiplying(const Store& store) {
  return [=](const warpcheck::SpmvArguments<double, int>& a) {
    const int n = a.n_var;
    std::fill_n(a.y, a.block_rows * n, 0);
    for (int row = 0; row < a.block_rows; ++row) {
      for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
        const double* const x = a.x + a.col_ind[k] * n;
        const Block block = store(Block(a.values + k * n * n, a.values + (k + 1) * n * n));
        std::transform(a.y + row * n, a.y + (row + 1) * n,
                       product(n, block, Block(x, x + n)).begin(), a.y + row * n, std::plus{});
      }
    }
  };
}

template <class Say>
void declare_storage(const std::string& name, const Store& store, Say say) {
  spmv(name + "_spmv_silent").run(multiplying(store));
  say(spmv(name + "_spmv_said")).run(multiplying(store));
  ilu0(name + "_ilu0_silent").run(HostIlu0{.store = store});
  say(ilu0(name + "_ilu0_said")).run(HostIlu0{.store = store});
}

void declare_rounding() {
  const Store in_float = rounding(24, -126, 128);
  declare_storage("float", in_float, [](auto s) { return s.template rounds_to<float>(); });
  declare_storage("half", rounding(11, -14, 16),
                  [](auto s) { return s.template rounds_to<__half>(); });
  declare_storage("bfloat16", rounding(8, -126, 128),
                  [](auto s) { return s.template rounds_to<__nv_bfloat16>(); });
  declare_storage("8_bits", in_8_bits, [](auto s) { return s.rounds_to(1.0 / 127); });

  ilu0("bfloat16_as_half_ilu0").rounds_to<__half>().run(HostIlu0{.store = rounding(8, -126, 128)});
  ilu0("8_bits_as_half_ilu0").rounds_to<__half>().run(HostIlu0{.store = in_8_bits});
  spmv("half_said_to_be_float").rounds_to<float>().run(multiplying(rounding(11, -14, 16)));
  spmv("float_and_underrun").run([=](const auto& a) {
    multiplying(in_float)(a);
    if (a.block_rows > 30) a.y[-1] = 0;
  });
}

void declare_floors() {
  const GaussJordan floored{false, [](double pivot, double) {
                              return std::copysign(std::max(std::abs(pivot), 1e-12), pivot);
                            }};
  ilu0("floor_ilu0_silent").run(HostIlu0{floored});
  ilu0("floor_ilu0_said").magnitudes(1e-12, 1e12).run(HostIlu0{floored});
  const auto wrong_from_6 = [=](int n, Block block) {
    if (n >= 6) block[5] = 0;
    return floored(n, block);
  };
  jacobi("floor_and_fault").run(HostIlu0{.invert = wrong_from_6, .diagonal_only = true});
}

[[maybe_unused]] const bool declared = [] {
  declare_rounding();
  declare_floors();
  const HostIlu0 reflecting{
      [](int n, const Block& block) { return householder(n, block, identity(n)); }};
  ilu0("householder_ilu0_silent").run(reflecting);
  ilu0("householder_ilu0_said").normwise().pivots_in_blocks().run(reflecting);
  tridiagonal("householder_tridiagonal_silent").run(solve_by_householder);
  tridiagonal("householder_tridiagonal_said").normwise().run(solve_by_householder);

  spmv("two_wrong_values").alpha_beta().any_block_order().run([](const auto& a) {
    if (a.beta == 0)
      return multiplying([&](Block block) {
        for (double& entry : block) entry *= a.alpha;
        return block;
      })(a);
    std::fill_n(a.y, a.block_rows * a.n_var, 1);
  });
  return true;
}();

}  // namespace
}  // namespace corpus
