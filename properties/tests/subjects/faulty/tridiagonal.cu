// Two tridiagonal solvers into which one fault at a time can be put.

#include <algorithm>
#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/device_array.hpp"

namespace corpus {
namespace {

using Arguments = warpcheck::TridiagonalArguments<double>;

/// `at` is a number that goes with some faults.
enum class Fault {
  none,
  gap_at_size,   ///< Smaller and larger systems have a method, but those of `at` have none.
  gap_at_batch,  ///< Likewise for a batch of `at`.
  caps_grid,     ///< At `at` systems.
  shares_first_matrix,
  takes_diagonal_for_positive,
  cuts_reach_if_dominant,   ///< As if any strict dominance made far unknowns negligible.
  cuts_reach_if_symmetric,  ///< As if a constant symmetric matrix did.
  clamps_pivots,
  clamps_pivots_to_float,
  flushes_small_results,
  divides_by_rhs_norm,
  divides_by_upper,
  multiplies_corner,
  ignores_stride,
  clears_padding,
  clears_x_first,
  eliminates_in_inputs,
  accepts_short_stride,
  // Of the solver that pivots:
  never_exchanges_zero,
  exchanges_only_for_zero,
  skips_diagonal_systems,
  refuses_ill_conditioned,
  refuses_tiny_pivots,
  overflows_in_norm,
  misses_zero_first_column,
  misses_zero_last_column,
  misses_zero_inner_column,
  misses_many_zero_columns,
  keeps_last_status,
  asks_first_system_whether_to_pivot,
};

__device__ bool cuts_reach(const Arguments& a, Fault fault, int first) {
  bool dominant = fault == Fault::cuts_reach_if_dominant;
  bool symmetric = fault == Fault::cuts_reach_if_symmetric;
  for (int i = first + 1; i < first + a.n - 1 && (dominant || symmetric); ++i) {
    dominant = dominant && fabs(a.diag[i]) > fabs(a.lower[i]) + fabs(a.upper[i]);
    symmetric = symmetric && a.lower[i] == a.upper[i];
  }
  return dominant || symmetric;
}

// One thread for each system.
__global__ void thomas(Arguments a, double* ratios, Fault fault) {
  const int system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= a.batch) return;
  const int first = system * (fault == Fault::ignores_stride ? a.n : a.stride);
  const int matrix = fault == Fault::shares_first_matrix ? 0 : first;
  const int reach = cuts_reach(a, fault, first) ? 100 : a.n;
  ratios += first;
  double norm = 0;
  for (int i = 0; fault == Fault::divides_by_rhs_norm && i < a.n; ++i) {
    norm = fmax(norm, fabs(a.rhs[first + i]));
  }
  double ratio = 0;
  double x = 0;
  for (int i = 0; i < a.n; ++i) {
    const double lower = i > 0 || fault == Fault::multiplies_corner ? a.lower[matrix + i] : 0;
    const double upper = a.upper[matrix + i];
    double pivot = a.diag[matrix + i] - lower * ratio;
    if (fault == Fault::takes_diagonal_for_positive) pivot = fabs(pivot);
    if (fault == Fault::clamps_pivots && fabs(pivot) < 1e-12) pivot = copysign(1e-12, pivot);
    if (fault == Fault::clamps_pivots_to_float) pivot = fmin(pivot, 3.4e38);
    ratio = upper / pivot;
    if (fault == Fault::divides_by_upper && i + 1 < a.n) ratio = upper / (pivot * upper) * upper;
    ratios[i] = ratio;
    x = (a.rhs[first + i] - lower * x) / pivot;
    if (fault == Fault::divides_by_rhs_norm) x = x / norm * norm;
    if (fault == Fault::flushes_small_results && a.n == 1 && fabs(x) < 1e-12) x = 0;
    a.x[first + i] = x;
  }
  // Where the reach is cut, x[0] is found from the first `reach` equations alone.
  double near = a.x[first + min(reach, a.n) - 1];
  for (int i = a.n - 2; i >= 0; --i) {
    if (i + 1 < reach) near = a.x[first + i] - ratios[i] * near;
    a.x[first + i] = x = i == 0 ? near : a.x[first + i] - ratios[i] * x;
  }
}

struct Row {
  double pivot, first, second, rhs;
};

__device__ bool is_singular(Fault fault, const Row& top, int i, int n, double norm) {
  if (fault == Fault::refuses_ill_conditioned) {
    // Beside its own row, so that the scaling of rows does not matter.
    return fabs(top.pivot) <= 1e-10 * (fabs(top.first) + fabs(top.second));
  }
  if (fault == Fault::refuses_tiny_pivots) return fabs(top.pivot) < 1e-200;
  if (fault == Fault::overflows_in_norm && isinf(norm)) return true;
  return top.pivot == 0 && fault != (i == 0       ? Fault::misses_zero_first_column
                                     : i == n - 1 ? Fault::misses_zero_last_column
                                                  : Fault::misses_zero_inner_column);
}

// One thread for each system: Gaussian elimination with partial pivoting.
__global__ void pivoting(Arguments a, Row* rows, int* singular, Fault fault) {
  const int system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= a.batch) return;
  const int first = system * a.n;
  Row held{a.diag[first], a.upper[first], 0, a.rhs[first]};
  double norm = 0;
  int zeros = 0;
  bool exchanges = fault != Fault::exchanges_only_for_zero;
  if (fault == Fault::asks_first_system_whether_to_pivot && a.n >= 8) {
    exchanges = false;
    for (int i = 0; i < a.n; ++i)
      exchanges |= fabs(a.diag[i]) < fabs(a.lower[i]) + fabs(a.upper[i]);
  }
  bool coupled = a.n < 12;
  for (int i = 0; i < a.n; ++i) {
    const int at = first + i + 1;
    const Row next = i + 1 < a.n ? Row{a.lower[at], a.diag[at], a.upper[at], a.rhs[at]} : Row{};
    const bool exchange = fabs(next.pivot) > fabs(held.pivot) &&
                          (held.pivot == 0 ? fault != Fault::never_exchanges_zero : exchanges);
    const Row top = exchange ? next : held;
    const Row other = exchange ? held : next;
    norm += top.pivot * top.pivot;
    coupled = coupled || next.pivot != 0 || held.first != 0;
    zeros += is_singular(fault, top, i, a.n, norm) ? 1 : 0;
    rows[first + i] = top;
    const double factor = top.pivot == 0 ? 0 : other.pivot / top.pivot;
    held = {other.first - factor * top.first, other.second - factor * top.second, 0,
            other.rhs - factor * top.rhs};
  }
  if (fault == Fault::keeps_last_status && system + 1 < a.batch) zeros = 0;
  if (fault == Fault::misses_many_zero_columns ? zeros == 1 : zeros > 0) atomicExch(singular, 1);
  if (fault == Fault::skips_diagonal_systems && !coupled) return;
  double near = 0;
  double far = 0;
  for (int i = a.n - 1; i >= 0; --i) {
    const Row row = rows[first + i];
    a.x[first + i] = (row.rhs - row.first * near - row.second * far) / row.pivot;
    far = near;
    near = a.x[first + i];
  }
}

using Contract = warpcheck::TridiagonalDeclaration<double>;

// A contract is no wider than its fault needs, since each fault has a sweep to itself.
Contract up_to(int n, const std::string& name) {
  return warpcheck::tridiagonal<double>("tridiagonal_" + name).sizes(1, n);
}

/// The fault is in a path for more than `batch` systems of more than `n` equations.
void put_past(int n, int batch, Fault of_path, Contract contract, int at = 0) {
  contract.run([=](const Arguments& a) {
    const Fault fault = a.n > n && a.batch > batch ? of_path : Fault::none;
    if (a.n < 0 || a.batch < 0) throw std::invalid_argument("a size is negative");
    if (a.stride < a.n && fault == Fault::accepts_short_stride) return;
    if (a.stride < a.n) throw std::invalid_argument("the stride is below n");
    if (fault == Fault::gap_at_size && a.n == at) return;
    if (fault == Fault::gap_at_batch && a.batch == at) return;
    const int size = a.stride * a.batch;
    if (fault == Fault::clears_padding || fault == Fault::clears_x_first) {
      check(cudaMemset(a.x, 0, size * sizeof(double)));
    }
    const DeviceArray<double> workspace(size);
    double* const ratios =
        fault == Fault::eliminates_in_inputs ? const_cast<double*>(a.upper) : workspace.data();
    const int systems = fault == Fault::caps_grid ? std::min(a.batch, at) : a.batch;
    thomas<<<blocks_for(systems, 32), 32>>>(a, ratios, fault);
  });
}

void put(Fault fault, const Contract& contract, int at = 0) { put_past(0, 0, fault, contract, at); }

void put_in_pivoting(Fault fault, const std::string& name) {
  up_to(16, name).batches(1, 8).pivoting().refuses_singular().run([=](const Arguments& a) {
    const DeviceArray<Row> rows(a.n * a.batch);
    const DeviceArray<int> singular(1);
    singular.fill_bytes(0);
    pivoting<<<blocks_for(a.batch, 32), 32>>>(a, rows.data(), singular.data(), fault);
    if (to_host(singular.data(), 1)[0] != 0) throw std::domain_error("a system is singular");
  });
}

[[maybe_unused]] const bool declared = [] {
  put(Fault::none,
      up_to(130, "twin").any_stride().ignores_corners().in_place_or_not().refuses_invalid_sizes());
  for (const int n : {1, 2, 77, 130, 255, 2049}) {
    put(Fault::gap_at_size, up_to(n + 50, "size_" + std::to_string(n)).batches(1, 3), n);
  }
  put(Fault::gap_at_size, up_to(333, "size_at_limit").batches(1, 3), 333);
  for (const int batch : {1, 97, 1025}) {
    put(Fault::gap_at_batch, up_to(4, "batch_" + std::to_string(batch)), batch);
  }
  put(Fault::caps_grid, up_to(3, "many_systems"), 65536);
  put_past(32, 0, Fault::caps_grid, up_to(130, "many_middling_systems"), 1024);
  put_past(1024, 0, Fault::caps_grid, up_to(1025, "several_long_systems"), 32);
  put_past(0, 512, Fault::ignores_stride, up_to(8, "many_systems_stride").any_stride());
  put(Fault::shares_first_matrix, up_to(8, "systems_differ"));

  put(Fault::takes_diagonal_for_positive, up_to(8, "negative_diagonal"));
  put(Fault::cuts_reach_if_dominant, up_to(130, "barely_dominant").batches(1, 2));
  put(Fault::cuts_reach_if_symmetric, up_to(130, "poisson").batches(1, 2));
  put(Fault::clamps_pivots, up_to(8, "badly_scaled"));
  put(Fault::clamps_pivots_to_float, up_to(8, "past_float_range"));
  warpcheck::tridiagonal<float>("tridiagonal_float_threshold")
      .sizes(1, 1)
      .accepts(warpcheck::Memory::pageable)
      .run([](const auto& a) {
        for (int i = 0; i < a.batch; ++i)
          a.x[i] = std::abs(a.diag[i]) < 1e-12F ? 0 : a.rhs[i] / a.diag[i];
      });
  put(Fault::flushes_small_results, up_to(8, "small_solution"));
  put(Fault::divides_by_rhs_norm, up_to(8, "zero_rhs"));
  put(Fault::divides_by_upper, up_to(8, "decoupled"));

  put(Fault::multiplies_corner, up_to(8, "poisoned_corner").ignores_corners());
  put(Fault::ignores_stride, up_to(8, "stride").any_stride());
  put(Fault::clears_padding, up_to(8, "padding").any_stride());
  put(Fault::clears_x_first, up_to(8, "in_place").in_place_or_not());
  put(Fault::eliminates_in_inputs, up_to(8, "input_changed"));
  put(Fault::accepts_short_stride, up_to(8, "short_stride").refuses_invalid_sizes());

  put_in_pivoting(Fault::none, "pivoting_twin");
  put_in_pivoting(Fault::skips_diagonal_systems, "lapack_diagonal");
  put_in_pivoting(Fault::never_exchanges_zero, "lapack_zero_diagonal");
  put_in_pivoting(Fault::exchanges_only_for_zero, "lapack_small_pivot");
  put_in_pivoting(Fault::refuses_ill_conditioned, "lapack_ill_conditioned");
  put_in_pivoting(Fault::refuses_tiny_pivots, "lapack_near_underflow");
  put_in_pivoting(Fault::overflows_in_norm, "lapack_near_overflow");
  put_in_pivoting(Fault::misses_zero_first_column, "lapack_zero_first_column");
  put_in_pivoting(Fault::misses_zero_last_column, "lapack_zero_last_column");
  put_in_pivoting(Fault::misses_many_zero_columns, "lapack_zero_half");
  put_in_pivoting(Fault::misses_zero_inner_column, "zero_inner_column");
  put_in_pivoting(Fault::keeps_last_status, "one_singular_system");
  put_in_pivoting(Fault::asks_first_system_whether_to_pivot, "mixed_batch");
  return true;
}();

}  // namespace
}  // namespace corpus
