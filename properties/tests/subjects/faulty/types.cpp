// Host code on complex numbers, and on a matrix in another precision than its vectors.

#include <algorithm>
#include <cmath>
#include <complex>
#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/host_matrix.hpp"

namespace corpus {
namespace {

using Complex = std::complex<double>;

enum class Fault {
  none,
  flips_conjugation,
  tests_real_part_of_beta,  ///< For zero.
  drops_imaginary_parts,
  rounds_x_to_float,
  skips_imaginary_x,
  divides_by_real_ratio,  ///< As in half of Smith's division.
};

template <class Contract>
Contract on_host(Contract contract) {
  return contract.accepts(warpcheck::Memory::pageable).sizes(1, 200);
}

template <class V>
V scaled(V beta, const V& y, Fault fault) {
  const bool zero = fault == Fault::tests_real_part_of_beta ? std::real(beta) == 0 : beta == V{};
  return zero ? V{} : beta * y;
}

template <class V, class Stored>
void put(Fault fault, warpcheck::SpmvDeclaration<V, int, Stored> contract, bool transposed) {
  if (transposed) contract = contract.transposed();
  on_host(contract).block_sizes(1, 2).alpha_beta().run([=](const auto& a) {
    HostMatrix<V> rows = scalars_of<V>(a, nullptr);
    const bool conjugated = a.conjugated != (fault == Fault::flips_conjugation);
    if (transposed) rows = transpose_of(rows, a.block_cols * a.n_eqn, conjugated);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      V sum = 0;
      for (const auto& [j, value] : rows[i]) {
        if (fault == Fault::skips_imaginary_x && std::real(a.x[j]) == 0) continue;
        sum += value * (fault == Fault::rounds_x_to_float ? V(Stored(a.x[j])) : a.x[j]);
      }
      a.y[i] = a.alpha * sum + scaled(a.beta, a.y[i], fault);
    }
  });
}

/// `kept` says which blocks belong to the preconditioner.
template <class Contract>
void put_solver(Fault fault, Contract contract, bool (*kept)(long row, long column)) {
  on_host(contract).block_sizes(1, 3).run([=](const auto& a) {
    using V = std::remove_pointer_t<decltype(a.x)>;
    HostMatrix<V> rows = scalars_of<V>(a, nullptr);
    for (long i = 0; i < std::ssize(rows); ++i) {
      std::erase_if(rows[i], [&](auto entry) { return !kept(i / a.n_var, entry.first / a.n_var); });
      rows[i][i] = conjugate_if(fault == Fault::flips_conjugation, rows[i][i]);
      if (fault == Fault::divides_by_real_ratio)
        rows[i][i] *= std::real(rows[i][i]) / std::real(rows[i][i]);
    }
    std::copy_n(a.rhs, rows.size(), a.x);
    solve_incompletely(rows, a.x);
    if (fault == Fault::rounds_x_to_float) *a.x = static_cast<float>(std::real(*a.x));
  });
}

void put(Fault fault, warpcheck::DotDeclaration<Complex, int> contract) {
  on_host(contract).run([=](const auto& a) {
    *a.result = 0;
    for (int i = 0; i < a.n; ++i)
      *a.result += conjugate_if(a.unconjugated == (fault != Fault::none), a.x[i]) * a.y[i];
  });
}

void put(Fault fault, warpcheck::Norm2Declaration<Complex, int> contract) {
  on_host(contract).run([=](const auto& a) {
    *a.result = 0;
    for (int i = 0; i < a.n; ++i)
      *a.result = std::hypot(*a.result, a.x[i].real(), fault == Fault::none ? a.x[i].imag() : 0);
  });
}

void solve_systems(const warpcheck::BlockTridiagonalArguments<Complex>& a) {
  const long m = a.n_var;
  HostMatrix<Complex> rows(a.n * m * a.batch);
  for (long k = 0; k < std::ssize(rows) * m; ++k) {
    const long block = k / (m * m);
    if (block % a.n > 0) rows[k / m][(block - 1) * m + k % m] = a.lower[k];
    rows[k / m][block * m + k % m] = a.diag[k];
    if (block % a.n + 1 < a.n) rows[k / m][(block + 1) * m + k % m] = a.upper[k];
  }
  std::copy_n(a.rhs, rows.size(), a.x);
  solve_incompletely(rows, a.x);
}

void multiply_matrices(const warpcheck::SpgemmArguments<Complex, int>& a) {
  const auto left = scalars_of<Complex>(a.left, nullptr);
  const auto right = scalars_of<Complex>(a.right, nullptr);
  std::map<std::pair<long, long>, Complex> entries;
  for (long i = 0; i < std::ssize(left); ++i) {
    for (const auto& [k, factor] : left[i]) {
      for (const auto& [j, value] : right[k]) entries[{i, j}] += factor * value;
    }
  }
  auto c = a.result(std::ssize(entries));
  auto entry = entries.begin();
  c.row_ptr[0] = 0;
  for (int row = 0, k = 0; row < a.left.block_rows; c.row_ptr[++row] = k) {
    for (; entry != entries.end() && entry->first.first == row; ++entry, ++k) {
      c.col_ind[k] = static_cast<int>(entry->first.second);
      c.values[k] = entry->second;
    }
  }
}

[[maybe_unused]] const bool declared = [] {
  using namespace warpcheck;
  using Single = std::complex<float>;
  const auto all = [](long, long) { return true; };
  const auto lower = [](long row, long column) { return column <= row; };
  const auto diagonal = [](long row, long column) { return column == row; };

  put(Fault::none, spmv<Single>("complex_spmv_twin"), false);
  put(Fault::none, spmv<Complex>("complex_adjoint_twin").conjugated(), true);
  put(Fault::flips_conjugation, spmv<Complex>("complex_not_conjugated").conjugated(), true);
  put(Fault::tests_real_part_of_beta, spmv<Complex>("complex_imaginary_beta"), false);
  put_solver(Fault::none, ilu0<Complex>("complex_ilu0_twin"), all);
  put_solver(Fault::none, triangular_solve<Single>("complex_triangular_twin"), lower);
  put_solver(Fault::none, jacobi<Complex>("complex_jacobi_twin"), diagonal);
  put_solver(Fault::flips_conjugation, ilu0<Complex>("complex_conjugated_pivot"), all);
  put(Fault::skips_imaginary_x, spmv<Complex>("complex_imaginary_x"), false);
  put_solver(Fault::divides_by_real_ratio, jacobi<Complex>("complex_imaginary_pivot"), diagonal);
  put(Fault::none, dot<Complex>("complex_dot_twin"));
  put(Fault::none, dot<Complex>("complex_dotu_twin").unconjugated());
  put(Fault::flips_conjugation, dot<Complex>("complex_dotu_conjugated").unconjugated());
  put(Fault::none, norm2<Complex>("complex_norm2_twin"));
  put(Fault::drops_imaginary_parts, norm2<Complex>("complex_real_norm"));
  on_host(tridiagonal<Complex>("complex_tridiagonal_twin")).run(solve_systems);
  on_host(block_tridiagonal<Complex>("complex_blocks_twin")).block_sizes(2, 3).run(solve_systems);
  on_host(spgemm<Complex>("complex_spgemm_twin")).block_sizes(1, 1).run(multiply_matrices);

  put(Fault::none, spmv<double, int, float>("mixed_spmv_twin"), false);
  put(Fault::rounds_x_to_float, spmv<double, int, float>("mixed_x_in_float"), false);
  put_solver(Fault::none, ilu0<double, int, float>("mixed_ilu0_twin"), all);
  put_solver(Fault::rounds_x_to_float,
             triangular_solve<double, int, float>("mixed_result_in_float"), lower);
  return true;
}();

}  // namespace
}  // namespace corpus
