// Host code that reads a matrix of any format and type, and computes with it.
#pragma once

#include <complex>
#include <map>
#include <vector>

#include <warpcheck/warpcheck.hpp>

namespace corpus {

/// Calls `use(row, column, block)` for each block, by the fields that the matrix has.
template <class T, class Use>
void for_each_block(const warpcheck::BlockCsr<T, int>& a, const warpcheck::Format* format,
                    const Use& use) {
  const int base = a.index_base;
  const auto block = [&](const T* values, long slot) { return values + slot * a.n_var * a.n_eqn; };
  const auto by_rows = [&](const auto& part, int row) {
    for (int k = part.row_ptr[row] - base; k < part.row_ptr[row + 1] - base; ++k)
      use(row, part.col_ind[k] - base, block(part.values, k));
  };
  const auto padded = [&](int row, int first, int end, int step) {
    for (int k = first; k < end; k += step) {
      if (a.col_ind[k] != -1) use(row, a.col_ind[k] - base, block(a.values, k));
    }
  };
  for (int k = 0; format == &warpcheck::coo && k < a.blocks; ++k)
    use(a.row_ind[k] - base, a.col_ind[k] - base, block(a.values, k));
  for (int row = 0; format != &warpcheck::coo && row < a.block_rows; ++row) {
    if (format == nullptr) {
      by_rows(a, row);
    } else if (format == &warpcheck::ldu) {
      by_rows(a.lower, row);
      use(row, row, block(a.diag, row));
      by_rows(a.upper, row);
    } else if (format == &warpcheck::ell) {
      padded(row, row, a.width * a.block_rows, a.block_rows);
    } else {
      const int* const slice = a.slice_ptr + row / a.slice_height;
      padded(row, slice[0] - base + row % a.slice_height, slice[1] - base, a.slice_height);
    }
  }
}

/// A matrix of scalars, by rows.
template <class V>
using HostMatrix = std::vector<std::map<long, V>>;

template <class V, class T>
HostMatrix<V> scalars_of(const warpcheck::BlockCsr<T, int>& a, const warpcheck::Format* format) {
  HostMatrix<V> rows(a.block_rows * a.n_var);
  for_each_block(a, format, [&](int row, long column, const T* block) {
    for (int i = 0; i < a.n_var; ++i) {
      for (int j = 0; j < a.n_eqn; ++j) {
        rows[row * a.n_var + i][column * a.n_eqn + j] +=
            V(block[a.column_major ? j * a.n_var + i : i * a.n_eqn + j]);
      }
    }
  });
  return rows;
}

template <class V>
V conjugate_if(bool wanted, V value) {
  if constexpr (std::is_floating_point_v<V>) {
    return value;
  } else {
    return wanted ? std::conj(value) : value;
  }
}

template <class V>
HostMatrix<V> transpose_of(const HostMatrix<V>& a, long columns, bool conjugated) {
  HostMatrix<V> result(columns);
  for (long i = 0; i < std::ssize(a); ++i) {
    for (const auto& [j, value] : a[i]) result[j][i] = conjugate_if(conjugated, value);
  }
  return result;
}

/// x = M^-1 x, for the M that ILU0 makes of `a`. Columns past its last row are ignored.
template <class V>
void solve_incompletely(HostMatrix<V> a, V* x) {
  const long n = std::ssize(a);
  for (long i = 0; i < n; ++i) {
    a[i].erase(a[i].lower_bound(n), a[i].end());
    for (auto entry = a[i].begin(); entry->first < i; ++entry) {
      const auto pivot = a[entry->first].find(entry->first);
      const V factor = entry->second / pivot->second;
      x[i] -= factor * x[entry->first];
      for (auto above = std::next(pivot); above != a[entry->first].end(); ++above) {
        if (const auto own = a[i].find(above->first); own != a[i].end())
          own->second -= factor * above->second;
      }
    }
  }
  for (long i = n - 1; i >= 0; --i) {
    for (auto entry = a[i].upper_bound(i); entry != a[i].end(); ++entry)
      x[i] -= entry->second * x[entry->first];
    x[i] /= a[i][i];
  }
}

}  // namespace corpus
