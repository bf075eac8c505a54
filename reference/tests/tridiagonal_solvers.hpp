#pragma once

// The usual ways to solve one tridiagonal system without pivoting, in the subject's arithmetic.

#include <array>
#include <vector>

#include <warpcheck/reference/tridiagonal.hpp>

#include "trial.hpp"

namespace warpcheck::reference {

template <class T>
class TridiagonalSolvers {
 public:
  /// a x[i - stride] + b x[i] + c x[i + stride] = d
  struct Equation {
    T a = 0, b = 1, c = 0, d = 0;
  };
  using Equations = std::vector<Equation>;
  using Vector = std::vector<T>;

  explicit TridiagonalSolvers(Style style) : math_{style} {}

  static Equations equations(const TridiagonalProblem& p) {
    Equations e;
    for (int i = 0; i < p.n; ++i)
      e.push_back({T(p.lower[i]), T(p.diag[i]), T(p.upper[i]), T(p.rhs[i])});
    return e;
  }

  Vector thomas(Equations e) const {
    const int n = std::ssize(e);
    for (int i = 0; i < n; ++i) {
      const Equation above = at(e, i - 1);
      const T pivot = math_.minus_product(e[i].b, e[i].a, above.c);
      e[i].c = math_.over(e[i].c, pivot);
      e[i].d = math_.over(math_.minus_product(e[i].d, e[i].a, above.d), pivot);
    }
    Vector x(n);
    for (int i = n - 1; i >= 0; --i) x[i] = math_.minus_product(e[i].d, e[i].c, at(x, i + 1));
    return x;
  }

  /// Cyclic reduction down to `handover` equations, and parallel cyclic reduction from there.
  Vector cr(const Equations& e, int handover = 1) const {
    const int n = std::ssize(e);
    if (n <= handover) return pcr(e);
    Equations odd;
    for (int i = 1; i < n; i += 2) odd.push_back(reduce(e, i, 1));
    const Vector inner = cr(odd, handover);
    Vector x(n);
    for (int i = 1; i < n; i += 2) x[i] = inner[i / 2];
    for (int i = 0; i < n; i += 2) {
      const T d = math_.minus_product(e[i].d, e[i].a, at(x, i - 1));
      x[i] = math_.over(math_.minus_product(d, e[i].c, at(x, i + 1)), e[i].b);
    }
    return x;
  }

  /// Parallel cyclic reduction down to pairs, which Cramer's rule solves. It is a fault to take
  /// the pairs for single equations.
  Vector pcr(Equations e, bool omit_last_step = false) const {
    const int n = std::ssize(e);
    int stride = 1;
    for (; 2 * stride < n; stride *= 2) e = reduce_all(e, stride);
    Vector x(n);
    for (int i = 0; i < n; ++i) {
      const bool first = i < stride;
      const Equation other = omit_last_step ? Equation{} : at(e, first ? i + stride : i - stride);
      const T coupling = first ? e[i].c : e[i].a;
      x[i] = math_.over(
          math_.minus_product(math_.times(e[i].d, other.b), coupling, other.d),
          math_.minus_product(math_.times(e[i].b, other.b), coupling, first ? other.a : other.c));
    }
    return x;
  }

  /// Parallel cyclic reduction to the end, dividing each equation by its diagonal at every step.
  Vector normalized_pcr(Equations e) const {
    for (int stride = 1; stride < 2 * static_cast<int>(e.size()); stride *= 2) {
      if (stride > 1) e = reduce_all(e, stride / 2);
      for (auto& [a, b, c, d] : e) {
        a = math_.over(a, b);
        c = math_.over(c, b);
        d = math_.over(d, b);
        b = 1;
      }
    }
    Vector x;
    for (const Equation& equation : e) x.push_back(equation.d);
    return x;
  }

  /// Parallel cyclic reduction into `ways` interleaved systems, a power of two, and Thomas on each.
  Vector pcr_thomas(Equations e, int ways) const {
    const int n = std::ssize(e);
    for (int stride = 1; stride < ways; stride *= 2) e = reduce_all(e, stride);
    Vector x(n);
    for (int first = 0; first < ways; ++first) {
      Equations part;
      for (int i = first; i < n; i += ways) part.push_back(e[i]);
      const Vector solved = thomas(part);
      for (int i = first; i < n; i += ways) x[i] = solved[i / ways];
    }
    return x;
  }

  /// Every `length`-th unknown separates two partitions. Each partition is solved for its own
  /// right-hand side and its two spikes; a reduced system then gives the separators.
  Vector spike(const Equations& e, int length) const {
    const int n = std::ssize(e);
    Vector own(n);
    Vector left(n);
    Vector right(n);
    for (int first = 0; first < n; first += length) {
      Equations part(e.begin() + first, e.begin() + std::min(first + length - 1, n));
      const auto solve_into = [&](Vector& v) { std::ranges::copy(thomas(part), &v[first]); };
      solve_into(own);
      for (Equation& equation : part) equation.d = 0;
      part.front().d = part.front().a;
      solve_into(left);
      part.front().d = 0;
      part.back().d = part.back().c;
      solve_into(right);
    }
    Equations reduced;
    for (int i = length - 1; i < n; i += length) {
      const auto both = [&](T from, const Vector& above, const Vector& below) {
        return math_.minus_product(math_.minus_product(from, e[i].a, above[i - 1]), e[i].c,
                                   at(below, i + 1));
      };
      reduced.push_back({math_.times(-e[i].a, left[i - 1]), both(e[i].b, right, left),
                         math_.times(-e[i].c, at(right, i + 1)), both(e[i].d, own, own)});
    }
    const Vector separators = pcr(reduced);
    Vector x(n);
    for (int i = 0; i < n; ++i) {
      const int k = i / length;
      const T partial = math_.minus_product(own[i], left[i], at(separators, k - 1));
      x[i] = i % length == length - 1 ? separators[k]
                                      : math_.minus_product(partial, right[i], at(separators, k));
    }
    return x;
  }

  /// Stone's recursive doubling. The pivots are ratios of leading minors, which a scan of 2x2
  /// matrices gives, and each substitution is a scan too. Rows are first scaled to a diagonal of 1.
  Vector recursive_doubling(Equations e) const {
    const int n = std::ssize(e);
    for (auto& [a, b, c, d] : e) {
      for (T* entry : {&a, &c, &d, &b}) *entry = math_.over(*entry, b);
    }
    std::vector<Map> maps(n);
    for (int i = 0; i < n; ++i) maps[i] = {1, math_.times(-e[i].a, at(e, i - 1).c), 1, 0};
    const Vector pivots = scan(maps, [&](const Map& m) { return math_.over(m[0], m[2]); });
    const auto offset = [&](const Map& m) { return math_.over(m[1], m[3]); };
    for (int i = 0; i < n; ++i)
      maps[i] = {i > 0 ? math_.over(-e[i].a, pivots[i - 1]) : 0, e[i].d, 0, 1};
    const Vector y = scan(maps, offset);
    for (int i = 0; i < n; ++i)
      maps[n - 1 - i] = {math_.over(-e[i].c, pivots[i]), math_.over(y[i], pivots[i]), 0, 1};
    const Vector reversed = scan(maps, offset);
    return {reversed.rbegin(), reversed.rend()};
  }

 private:
  /// z -> (m[0] z + m[1]) / (m[2] z + m[3])
  using Map = std::array<T, 4>;

  /// What `read` makes of each map composed with all before it. Minors would soon underflow, so
  /// their products are rescaled.
  template <class Read>
  Vector scan(std::vector<Map> maps, Read read) const {
    const int n = std::ssize(maps);
    for (int stride = 1; stride < n; stride *= 2) {
      for (int i = n - 1; i >= stride; --i) {
        const Map later = maps[i];
        const Map& earlier = maps[i - stride];
        for (int k = 0; k < 4; ++k) {
          maps[i][k] = math_.minus_product(math_.times(later[k & 2], earlier[k & 1]), -later[k | 1],
                                           earlier[k | 2]);
        }
        const int exponent = maps[i][2] != 0 ? std::ilogb(maps[i][2]) : 0;
        for (T& entry : maps[i]) entry = std::ldexp(entry, -exponent);
      }
    }
    Vector results(n);
    std::ranges::transform(maps, results.begin(), read);
    return results;
  }

  template <class Item>
  static Item at(const std::vector<Item>& items, int i) {
    return i >= 0 && i < static_cast<int>(items.size()) ? items[i] : Item{};
  }

  Equation reduce(const Equations& e, int i, int stride) const {
    const Equation above = at(e, i - stride);
    const Equation below = at(e, i + stride);
    const T up = math_.over(e[i].a, above.b);
    const T down = math_.over(e[i].c, below.b);
    return {math_.times(-up, above.a),
            math_.minus_product(math_.minus_product(e[i].b, up, above.c), down, below.a),
            math_.times(-down, below.c),
            math_.minus_product(math_.minus_product(e[i].d, up, above.d), down, below.d)};
  }

  Equations reduce_all(const Equations& e, int stride) const {
    Equations next = e;
    for (int i = 0; i < static_cast<int>(e.size()); ++i) next[i] = reduce(e, i, stride);
    return next;
  }

  Arithmetic<T> math_;
};

}  // namespace warpcheck::reference
