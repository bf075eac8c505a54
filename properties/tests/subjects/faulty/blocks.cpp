// Faults that only some diagonal blocks, some magnitudes or very long matrices show, in host code.

#include <stdexcept>
#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/host_ilu0.hpp"

namespace corpus {
namespace {

using warpcheck::Memory;

auto small_ilu0(const std::string& name) {
  return warpcheck::ilu0<double>("blocks_" + name).accepts(Memory::pageable).sizes(1, 40);
}

template <class T = double>
auto scalar_jacobi(const std::string& name) {
  return warpcheck::jacobi<T>("blocks_" + name).accepts(Memory::pageable).block_sizes(1, 1);
}

/// x = quotient(rhs, diagonal).
template <class Quotient>
auto dividing(Quotient quotient) {
  return [=](const auto& a) {
    for (int row = 0; row < a.block_rows; ++row) {
      const int* const diagonal = std::find(a.col_ind + a.row_ptr[row], a.col_ind + a.blocks, row);
      a.x[row] = quotient(a.rhs[row], a.values[diagonal - a.col_ind]);
    }
  };
}

/// Counts the row that it names from the index base, or from 0.
auto refusing(bool from_base) {
  return [=](const auto& a) {
    for (int row = 0; row < a.block_rows; ++row) {
      const int* const last = a.col_ind + a.row_ptr[row + 1] - a.index_base;
      const int* const diagonal =
          std::find(a.col_ind + a.row_ptr[row] - a.index_base, last, row + a.index_base);
      if (diagonal == last)
        throw std::domain_error("row " + std::to_string(row + (from_base ? a.index_base : 0)));
      a.x[row] = a.rhs[row] / a.values[diagonal - a.col_ind];
    }
  };
}

void declare_pivot_faults() {
  small_ilu0("pivoting_twin").pivots_in_blocks().run(HostIlu0{GaussJordan{true}});
  small_ilu0("claims_pivoting").pivots_in_blocks().run(HostIlu0{});
  const auto guard = [](double pivot, double largest) {
    return std::abs(pivot) < largest / 1'000 ? largest : pivot;
  };
  small_ilu0("relative_guard").run(HostIlu0{GaussJordan{false, guard}});
  small_ilu0("no_inverse_past_3").row_lengths(2, 40).run(HostIlu0{[](int n, const Block& block) {
    return n > 3 ? block : GaussJordan{}(n, block);
  }});

  const auto from_either_base = [](const std::string& name) {
    return scalar_jacobi(name).sizes(1, 300).any_index_base().refuses_missing_diagonal();
  };
  from_either_base("row_from_base_twin").names_rows_from_index_base().run(refusing(true));
  from_either_base("row_from_zero_twin").run(refusing(false));
  from_either_base("row_from_zero").names_rows_from_index_base().run(refusing(false));
}

void declare_magnitude_faults() {
  scalar_jacobi<float>("constant_added").run(dividing([](float b, float d) {
    return b / (d + 1e-20F);
  }));
  scalar_jacobi("large_pivot").run(dividing([](double b, double d) {
    return b / std::min(d, 1e100);
  }));
  scalar_jacobi("large_rhs").run(dividing([](double b, double d) {
    return std::min(b, 1e100) / d;
  }));
  scalar_jacobi("zero_rhs").sizes(2, 2).run([](const auto& a) {
    const double norm = std::hypot(a.rhs[0], a.rhs[1]);
    dividing([=](double b, double d) { return b / norm / d * norm; })(a);
  });
}

/// Right, unless the matrix is that long at that block size; then it is refused, as a launch is.
auto limited(int n_var, int most_rows) {
  return [=](const warpcheck::JacobiArguments<double, int>& a) {
    if (a.n_var == n_var && a.block_rows > most_rows) throw std::length_error("grid too long");
    HostIlu0{.diagonal_only = true}(a);
  };
}

[[maybe_unused]] const bool declared = [] {
  declare_pivot_faults();
  declare_magnitude_faults();
  warpcheck::jacobi<double>("blocks_long_grid")
      .accepts(Memory::pageable)
      .block_sizes(2, 3)
      .run(limited(3, 65'535));
  return true;
}();

}  // namespace
}  // namespace corpus
