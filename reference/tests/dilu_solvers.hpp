#pragma once

// The usual ways to compute and apply a block DILU or Jacobi, in the subject's arithmetic.

#include <optional>

#include "ilu0_solvers.hpp"

namespace warpcheck::reference {

/// With w = (D + L)^-1 rhs from the way down, the ways to write x(i) on the way up.
enum class WayUp : std::uint8_t {
  corrects_w,       ///< w(i) - D^-1 (U x)(i)
  multiplies_by_d,  ///< D^-1 (D w(i) - (U x)(i))
  keeps_residual,   ///< The same, with D w(i) as the way down had it.
};

template <class T>
class DiluSolvers : Ilu0Solvers<T> {
 public:
  using Vector = std::vector<T>;

  /// With no inversion, each use of a diagonal block factors it.
  DiluSolvers(const PreconditionerProblem& problem, Style style, std::optional<Inversion> inversion)
      : Ilu0Solvers<T>(problem, style), inversion_(inversion) {}

  /// The last update is left out of the row `struck`.
  Vector dilu(WayUp way_up, int struck = -1) const {
    auto r = this->rows();
    const int count = std::ssize(r);
    std::vector<Vector> y = this->block_rhs();
    std::vector<Vector> x = y;
    std::vector<Vector> prepared(count);
    for (int i = 0; i < count; ++i) {
      for (const auto& [k, block] : r[i]) {
        if (k >= i) break;
        this->subtract(y[i], this->product(block, x[k]));
        if (!r[k].contains(i) || (i == struck && k == i - 1)) continue;
        this->subtract(r[i][i], this->product(block, divide(prepared[k], r[k][i])));
      }
      prepared[i] = prepare(r[i][i]);
      x[i] = divide(prepared[i], y[i]);
    }
    for (int i = count - 1; i >= 0; --i) {
      const Vector w = x[i];
      x[i] = way_up == WayUp::keeps_residual    ? y[i]
             : way_up == WayUp::multiplies_by_d ? this->product(r[i][i], w)
                                                : Vector(w.size());
      this->substitute(r[i], i, x);
      x[i] = divide(prepared[i], x[i]);
      for (int p = 0; way_up == WayUp::corrects_w && p < this->n(); ++p) x[i][p] += w[p];
    }
    return this->relaxed(x);
  }

  Vector jacobi() const {
    auto r = this->rows();
    std::vector<Vector> x = this->block_rhs();
    for (int i = 0; i < std::ssize(r); ++i) x[i] = divide(prepare(r[i][i]), x[i]);
    return this->relaxed(x);
  }

  Vector diagonal_inverses() const {
    auto r = this->rows();
    Vector identity(this->n() * this->n());
    for (int p = 0; p < this->n(); ++p) identity[p * this->n() + p] = 1;
    Vector all;
    for (int i = 0; i < std::ssize(r); ++i) {
      const Vector inverse = divide(prepare(r[i][i]), identity);
      all.insert(all.end(), inverse.begin(), inverse.end());
    }
    return all;
  }

 private:
  /// The inverse, or else the LU factors.
  Vector prepare(Vector d) const {
    if (inversion_) return this->inverse(d, *inversion_);
    const int n = this->n();
    for (int k = 0; k < n; ++k) {
      for (int p = k + 1; p < n; ++p) {
        d[p * n + k] = this->math().over(d[p * n + k], d[k * n + k]);
        this->subtract_multiple(&d[p * n + k + 1], d[p * n + k], &d[k * n + k + 1], n - k - 1);
      }
    }
    return d;
  }

  /// D^-1 b, for a block or a vector.
  Vector divide(const Vector& prepared, Vector b) const {
    if (inversion_) return this->product(prepared, b);
    const int n = this->n();
    const int width = static_cast<int>(b.size()) / n;
    const auto eliminate = [&](int p, int k) {
      this->subtract_multiple(&b[p * width], prepared[p * n + k], &b[k * width], width);
    };
    for (int p = 0; p < n; ++p) {
      for (int k = 0; k < p; ++k) eliminate(p, k);
    }
    for (int p = n - 1; p >= 0; --p) {
      for (int k = p + 1; k < n; ++k) eliminate(p, k);
      for (int q = p * width; q < (p + 1) * width; ++q)
        b[q] = this->math().over(b[q], prepared[p * n + p]);
    }
    return b;
  }

  std::optional<Inversion> inversion_;
};

/// Scores what `run` gives with each way of dividing by a diagonal block.
template <class T, class Run>
void score_each_division(const PreconditionerProblem& problem, const Solution& solution,
                         Style style, const std::string& matrix, Scores& scores, Run run) {
  const auto score = [&](const char* division, std::optional<Inversion> inversion) {
    scores.add(division, matrix,
               worst_ratio(solution, run(DiluSolvers<T>(problem, style, inversion))));
  };
  score("factored", std::nullopt);
  score("Gauss-Jordan", Inversion::gauss_jordan);
  score("pivoted Gauss-Jordan", Inversion::pivoted_gauss_jordan);
  score("inverse by LU", Inversion::lu);
  if (problem.a.n_var <= 4) score("adjugate", Inversion::adjugate);
}

template <class T>
void score_dilu_solvers(const PreconditionerProblem& problem, const Solution& solution, Style style,
                        const std::string& matrix, Scores& scores) {
  for (const WayUp way_up : {WayUp::corrects_w, WayUp::multiplies_by_d, WayUp::keeps_residual}) {
    score_each_division<T>(problem, solution, style, matrix, scores,
                           [&](const auto& solvers) { return solvers.dilu(way_up); });
  }
}

}  // namespace warpcheck::reference
