// The families of tridiagonal matrices.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "operations/tridiagonal.hpp"

namespace warpcheck::tridiagonal_recipe {
namespace {

/// One system of a problem, with the solution that it is to have.
struct System {
  std::span<double> lower;
  std::span<double> diag;
  std::span<double> upper;
  std::span<double> x;

  int64_t n() const { return std::ssize(diag); }

  void scale_row(int64_t i, double factor) const {
    for (const auto& array : {lower, diag, upper}) array[i] *= factor;
  }

  void scale_column(int64_t i, double factor) const {
    diag[i] *= factor;
    if (i > 0) upper[i - 1] *= factor;
    if (i + 1 < n()) lower[i + 1] *= factor;
  }

  void set_constant(double below, double on, double above) const {
    std::ranges::fill(lower, below);
    std::ranges::fill(diag, on);
    std::ranges::fill(upper, above);
  }
};

void draw_dominant(const System& system, bool with_zeros, Random& random) {
  for (int64_t i = 0; i < system.n(); ++i) {
    system.lower[i] = with_zeros && random.one_in(3) ? 0 : random.near_one();
    system.upper[i] = with_zeros && random.one_in(3) ? 0 : random.near_one();
    const double size = random.real(3.5, 5);
    system.diag[i] = size * random.sign();
  }
}

/// Diffusion with a coefficient that varies, and a little loss.
void draw_barely_dominant(const System& system, Random& random) {
  double left = random.real(0.5, 1.5);
  for (int64_t i = 0; i < system.n(); ++i) {
    const double right = random.real(0.5, 1.5);
    system.lower[i] = -left;
    system.upper[i] = -right;
    system.diag[i] = 1.001 * (left + right);
    left = right;
  }
}

/// A dominant matrix with its rows exchanged in pairs: well conditioned, but with little or nothing
/// on the diagonal. Its columns are then graded to give about that condition.
void draw_exchanged(const System& system, double condition, Random& random) {
  const double diagonal = random.one_in(2) ? 0 : 1e-3;
  for (int64_t i = 0; i < system.n(); ++i) {
    system.lower[i] = random.near_one() * (i % 2 == 1 ? 1 : 0.1);
    system.upper[i] = random.near_one() * (i % 2 == 0 ? 1 : 0.1);
    system.diag[i] = random.near_one() * (i % 2 == 0 && i + 1 == system.n() ? 1 : diagonal);
  }
  for (int64_t i = 0; i < system.n(); ++i) {
    system.scale_column(i, std::pow(condition, -random.real(0, 1)));
  }
}

/// Pairs of exchanged rows start anywhere, so some straddle any cut that a solver makes. The other
/// entries are of all sizes down to none, so that each wrong choice of a pivot can cost digits.
void draw_shuffled(const System& system, Random& random) {
  for (const auto& array : {system.lower, system.diag, system.upper}) {
    for (double& entry : array) {
      const int64_t exponent = random.one_in(2) ? 3 : random.integer(4, 24);
      entry = random.one_in(8) ? 0 : std::ldexp(random.near_one(), -static_cast<int>(exponent));
    }
  }
  for (int64_t i = 0; i < system.n(); ++i) {
    if (i + 1 == system.n() || random.one_in(2)) {
      system.diag[i] = random.near_one();
    } else {
      system.upper[i] = random.near_one();
      system.lower[++i] = random.near_one();
    }
  }
}

/// Halfway between two resonances, which gives a condition of about n. Scaling the rows varies the
/// pivots.
void draw_helmholtz(const System& system, Random& random) {
  const int64_t n = system.n();
  const double half_waves = static_cast<double>(random.integer(n / 4, n * 3 / 4)) + 0.5;
  const double angle = std::numbers::pi * half_waves / static_cast<double>(n + 1);
  system.set_constant(-1, 2 * std::cos(angle), -1);
  for (int64_t i = 0; i < n; ++i) system.scale_row(i, random.power_of_two(2));
}

/// After LAPACK's tests of xGTSV: 1 is diagonal; 2 to 4 have condition 2, sqrt(0.1/u) and 0.1/u; 7
/// is uniformly random; 8 to 10 are 7 with the first, the last or the last half of the columns
/// zero; 5, 6 and 11, 12 are 2 and 7 near underflow and near overflow.
void draw_lapack(const System& system, int64_t type, reference::Precision precision,
                 Random& random) {
  const int64_t n = system.n();
  const double worst = 0.1 / precision.unit_roundoff;
  if (type == 1) {
    for (double& entry : system.diag) entry = random.near_one();
  } else if (type <= 6) {
    draw_exchanged(system, type == 3 ? std::sqrt(worst) : type == 4 ? worst : 1, random);
  } else {
    for (const auto& array : {system.lower, system.diag, system.upper}) {
      for (double& entry : array) entry = random.real(-1, 1);
    }
  }
  const double tiny = precision.smallest_normal / precision.unit_roundoff / 4;
  for (int64_t i = 0; i < n; ++i) {
    if ((type == 8 && i == 0) || (type == 9 && i == n - 1) || (type == 10 && i >= n / 2)) {
      system.scale_column(i, 0);
    }
    if (type == 5 || type == 11) system.scale_row(i, tiny);
    if (type == 6 || type == 12) system.scale_row(i, 1 / tiny);
  }
}

void draw_system(const System& system, int64_t matrix, const Contract& contract, Random& random) {
  // A power of two times a few bits: each system differs, and weak dominance survives rounding.
  const auto factor = static_cast<double>(random.integer(16, 63)) / 32;
  if (matrix > lapack) {
    draw_lapack(system, matrix - lapack, contract.precision(), random);
  } else if (matrix == shuffled) {
    draw_shuffled(system, random);
  } else if (matrix == helmholtz) {
    draw_helmholtz(system, random);
  } else if (matrix == barely_dominant) {
    draw_barely_dominant(system, random);
  } else if (matrix == poisson) {
    system.set_constant(-factor, 2 * factor, -factor);
  } else if (matrix == upwind) {
    const double share = random.one_in(2) ? 0.875 : 0.125;
    system.set_constant(-share * factor, factor, (share - 1) * factor);
  } else {
    draw_dominant(system, matrix == decoupled, random);
  }

  // For doubles, past the range of a float. A norm does not see rows that are far smaller.
  const int spread = contract.has("normwise") ? contract.spread(3, 12) : contract.spread(16, 140);
  const double x_size = matrix == badly_scaled ? random.power_of_two(contract.spread(30, 154))
                        : matrix == decoupled && random.one_in(4) ? 0
                                                                  : 1;
  for (int64_t i = 0; i < system.n(); ++i) {
    system.x[i] *= x_size;
    // A solution of one sign does not cancel itself over a distance.
    if (matrix == poisson || matrix == upwind) system.x[i] = std::abs(system.x[i]);
    if (matrix == badly_scaled) {
      system.scale_row(i, random.power_of_two(spread));
    }
  }
}

int64_t draw_family(const Contract& contract, Random& random) {
  if (contract.has("pivoting") && random.one_in(2)) return lapack + (random.one_in(2) ? 2 : 7);
  return random.pick(Indices{dominant, barely_dominant, upwind, badly_scaled, decoupled});
}

}  // namespace

void aim_at(Problem& problem, const Vector& x) {
  const auto& [n, batch, lower, diag, upper, old] = systems_of(problem);
  Vector rhs(x.size());
  for (int64_t i = 0; i < n * batch; ++i) {
    rhs[i] = diag[i] * x[i] + (i % n > 0 ? lower[i] * x[i - 1] : 0) +
             (i % n < n - 1 ? upper[i] * x[i + 1] : 0);
  }
  problem.set("rhs", std::move(rhs));
}

void draw_matrix(Problem& problem, const Recipe& recipe, const Contract& contract, Random& random) {
  const int64_t n = problem.size("n");
  const int64_t matrix = recipe.get("matrix", dominant);
  const int64_t singular = std::min(recipe.get("singular_system", 0), problem.size("batch") - 1);
  Vector x = random.near_ones(n * problem.size("batch"));
  Vector lower(x.size());
  Vector diag(x.size());
  Vector upper(x.size());
  for (int64_t first = 0; first < std::ssize(x); first += n) {
    const auto part = [&](Vector& array) { return std::span(array).subspan(first, n); };
    const System system{part(lower), part(diag), part(upper), part(x)};
    draw_system(system, matrix == mixed && first > 0 ? draw_family(contract, random) : matrix,
                contract, random);
    if (matrix == one_singular && first == singular * n)
      system.scale_column(random.integer(n / 4, n * 3 / 4), 0);
    system.lower.front() = system.upper.back() = 0;
  }
  problem.set("lower", std::move(lower));
  problem.set("diag", std::move(diag));
  problem.set("upper", std::move(upper));
  aim_at(problem, x);
}

}  // namespace warpcheck::tridiagonal_recipe
