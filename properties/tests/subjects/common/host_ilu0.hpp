// A block ILU0 in host code, whose ways of inverting and of storing a block can be chosen.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <vector>

namespace corpus {

/// Row-major, with n rows.
using Block = std::vector<double>;

inline Block identity(int n) {
  Block block(n * n);
  for (int i = 0; i < n; ++i) block[i * n + i] = 1;
  return block;
}

inline Block product(int n, const Block& a, const Block& b) {
  const int width = static_cast<int>(b.size()) / n;
  Block c(b.size());
  for (int i = 0; i < n * width; ++i) {
    for (int k = 0; k < n; ++k) c[i] += a[i / width * n + k] * b[k * width + i % width];
  }
  return c;
}

struct GaussJordan {
  bool exchanges_rows = false;
  /// May replace the pivot, given the block's largest entry too.
  std::function<double(double, double)> guard{};

  Block operator()(int n, Block a) const {
    const auto by_size = [](double entry) { return std::abs(entry); };
    const double largest = std::abs(std::ranges::max(a, {}, by_size));
    Block x = identity(n);
    for (int k = 0; k < n; ++k) {
      for (int i = k + 1; exchanges_rows && i < n; ++i) {
        if (std::abs(a[i * n + k]) <= std::abs(a[k * n + k])) continue;
        for (Block* each : {&a, &x})
          std::swap_ranges(&(*each)[i * n], &(*each)[i * n] + n, &(*each)[k * n]);
      }
      const double pivot = guard ? guard(a[k * n + k], largest) : a[k * n + k];
      for (int j = 0; j < n; ++j) a[k * n + j] /= pivot, x[k * n + j] /= pivot;
      for (int i = 0; i < n; ++i) {
        const double factor = i == k ? 0 : a[i * n + k];
        for (int j = 0; j < n; ++j) {
          a[i * n + j] -= factor * a[k * n + j];
          x[i * n + j] -= factor * x[k * n + j];
        }
      }
    }
    return x;
  }
};

struct HostIlu0 {
  std::function<Block(int, Block)> invert = GaussJordan{};
  std::function<Block(Block)> store = std::identity{};
  /// Which makes it Jacobi.
  bool diagonal_only = false;

  template <class Arguments>
  void operator()(const Arguments& a) const {
    const int n = a.n_var;
    const auto subtract_product = [n](Block& from, const Block& left, const Block& right) {
      std::ranges::transform(from, product(n, left, right), from.begin(), std::minus{});
    };
    std::vector<std::map<int, Block>> rows(a.block_rows);
    std::vector<Block> x;
    for (int i = 0; i < a.block_rows; ++i) {
      std::map<int, Block>& row = rows[i];
      for (int k = a.row_ptr[i]; k < a.row_ptr[i + 1]; ++k) {
        if (diagonal_only && a.col_ind[k] != i) continue;
        row[a.col_ind[k]] = store(Block(a.values + k * n * n, a.values + (k + 1) * n * n));
      }
      x.emplace_back(a.rhs + i * n, a.rhs + (i + 1) * n);
      for (auto& [k, block] : row) {
        if (k >= i) break;
        block = store(product(n, block, rows[k][k]));
        subtract_product(x[i], block, x[k]);
        for (const auto& [j, upper] : rows[k]) {
          if (j > k && row.contains(j)) subtract_product(row[j], block, upper);
        }
      }
      row[i] = store(invert(n, row[i]));
    }
    for (int i = a.block_rows - 1; i >= 0; --i) {
      for (const auto& [j, upper] : rows[i]) {
        if (j > i) subtract_product(x[i], upper, x[j]);
      }
      x[i] = product(n, rows[i][i], x[i]);
      std::ranges::copy(x[i], a.x + i * n);
    }
  }
};

}  // namespace corpus
