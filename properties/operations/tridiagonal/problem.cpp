#include "operations/tridiagonal/problem.hpp"

#include <fmt/core.h>

#include <cmath>
#include <span>
#include <utility>

#include "model/text.hpp"

namespace warpcheck {

ProblemPtr TridiagonalProblem::fitted(const Contract& contract) const {
  auto problem = std::make_shared<TridiagonalProblem>(*this);
  for (Vector* array : {&problem->lower, &problem->diag, &problem->upper, &problem->rhs}) {
    contract.round(*array);
  }
  problem->in_place = contract.choose("in_place", "in_place_or_not", in_place);
  return problem;
}

bool TridiagonalProblem::has_corners() const {
  for (int64_t first = 0; first < n * batch; first += n) {
    if (lower[first] != 0 || upper[first + n - 1] != 0) return true;
  }
  return false;
}

bool TridiagonalProblem::has_zero_column() const {
  for (int64_t i = 0; i < n * batch; ++i) {
    const bool none_above = i % n == 0 || upper[i - 1] == 0;
    const bool none_below = i % n == n - 1 || lower[i + 1] == 0;
    if (diag[i] == 0 && none_above && none_below) return true;
  }
  return false;
}

/// The ratio of the largest row to the smallest bounds the condition from below, and so is a factor
/// by which a stable solver's x may be off. Back substitution multiplies that by the largest row.
long double TridiagonalProblem::amplification(int64_t first) const {
  long double largest = 0;
  long double smallest = std::numeric_limits<long double>::infinity();
  for (int64_t i = first; i < first + n; ++i) {
    const long double row = std::max({std::abs(diag[i]), i > first ? std::abs(lower[i]) : 0,
                                      i + 1 < first + n ? std::abs(upper[i]) : 0});
    largest = std::max(largest, row);
    smallest = std::min(smallest, row);
  }
  return largest / smallest * largest;
}

void TridiagonalProblem::set_corners(double value) {
  for (int64_t first = 0; first < n * batch; first += n)
    lower[first] = upper[first + n - 1] = value;
}

void TridiagonalProblem::aim_at(const Vector& x) {
  rhs.resize(x.size());
  for (int64_t i = 0; i < n * batch; ++i) {
    rhs[i] = diag[i] * x[i] + (i % n > 0 ? lower[i] * x[i - 1] : 0) +
             (i % n < n - 1 ? upper[i] * x[i + 1] : 0);
  }
}

Expectation TridiagonalProblem::expect(const Contract& contract) const {
  if (!contract.admits("sizes", n) || (contract.has("power_of_two_sizes") && (n & (n - 1)) != 0)) {
    return Expectation::outside(fmt::format("it does not take n = {}", n));
  }
  const int64_t systems = batch + leading_systems;
  if (!contract.admits("batches", systems) || systems > std::numeric_limits<int>::max()) {
    return Expectation::outside(fmt::format("it does not take a batch of {}", systems));
  }
  if (padding > 0 && !contract.has("any_stride")) {
    return Expectation::outside("it does not say any_stride()");
  }
  if (has_corners() && !contract.has("ignores_corners")) {
    return Expectation::outside("it does not say ignores_corners()");
  }
  if (has_zero_column()) {
    return {contract.has("refuses_singular") ? Expectation::Demand::refusal
                                             : Expectation::Demand::nothing,
            "a system has a column of zeros"};
  }
  if (!contract.has("pivoting") && needs_pivoting(*this)) {
    return Expectation::outside("the matrix may need pivoting, and it does not say pivoting()");
  }

  Expectation expectation{.solution = solve(*this, contract.precision())};
  const bool pivoting = contract.has("pivoting");
  if (!pivoting && !contract.has("normwise")) return expectation;
  // With pivoting, the residual alone decides. These bounds say whether a finite solution is owed,
  // and give an exported reproducer something to compare with: half of the digits.
  const reference::Precision precision = contract.precision();
  const std::vector<bool> singular = nearly_singular(*this, precision);
  auto& [value, bound, pivots] = expectation.solution;
  for (int64_t first = 0; first < n * batch; first += n) {
    long double norm = 0;
    for (int64_t i = first; i < first + n; ++i) norm += std::abs(value[i]);
    const bool owed = !singular[first / n] && norm < std::sqrt(precision.largest) &&
                      amplification(first) * norm / n < precision.largest;
    if (owed && !pivoting) continue;
    std::fill_n(&bound[first], n,
                owed ? std::sqrt(precision.unit_roundoff) * norm / n
                     : std::numeric_limits<long double>::infinity());
  }
  return expectation;
}

/// Bounds that are as large as the answer cannot pass a system, but its residual can still fail it.
std::optional<std::string> TridiagonalProblem::gross_residual(const Contract& contract,
                                                              const reference::Solution& solution,
                                                              const Vector& output) const {
  std::vector<long double> errors;
  for (int64_t system = 0; system < batch && n > 0; ++system) {
    const auto bounds = std::span(solution.bound).subspan(system * n, n);
    if (!is_unjudged(solution, system * n, n, contract) || std::isinf(std::ranges::max(bounds)))
      continue;
    if (errors.empty()) errors = backward_errors(*this, output, contract.precision());
    if (errors[system] <= reference::backward_error_limit) continue;
    return fmt::format("system {} has a backward error of {:.3g}, and the bound is {}", system,
                       errors[system], reference::backward_error_limit);
  }
  return std::nullopt;
}

/// Where partial pivoting would exchange rows, a solver may do so unasked; it then passes if every
/// entry is within its bound or if the residual is small. So does a normwise one, everywhere.
std::optional<std::string> TridiagonalProblem::mismatch(const Contract& contract,
                                                        const reference::Solution& solution,
                                                        const std::string& name,
                                                        const Vector& output) const {
  const bool pivoting = contract.has("pivoting");
  if (!pivoting && !Problem::mismatch(contract, solution, name, output))
    return gross_residual(contract, solution, output);

  const auto residuals = scaled_residuals(*this, output, contract.precision());
  const std::vector<bool> exchanges = exchanges_rows(*this);
  reference::Solution owed = solution;
  for (int64_t system = 0; system < batch && n > 0; ++system) {
    // With an entry that is not finite, there is no residual to hold against the others.
    const bool broken = std::ranges::any_of(std::span(output).subspan(system * n, n),
                                            [](double x) { return !std::isfinite(x); });
    if (!broken && std::isinf(solution.bound[system * n])) continue;
    const bool small = broken || residuals[system] < reference::residual_limit;
    if (pivoting && !small) {
      return fmt::format("system {} has a scaled residual of {:.3g}, and the bound is {}", system,
                         residuals[system], reference::residual_limit);
    }
    if (small && (pivoting || exchanges[system] || contract.has("normwise"))) {
      std::fill_n(&owed.bound[system * n], n, std::numeric_limits<long double>::infinity());
    }
  }
  return Problem::mismatch(contract, owed, name, output);
}

Arguments TridiagonalProblem::arguments(const Contract& contract) const {
  const int64_t stride = n + padding;
  const auto array = [&](const char* name, Part part, const Vector& values, double filler) {
    Array padded = input_array(name, part, contract.value, values);
    padded.filler = filler_of(contract.value, filler, leading_systems * n);
    if (padding == 0) return padded;
    const Bytes tight = std::exchange(padded.bytes, poison(contract.value, batch * stride));
    const auto size = static_cast<int64_t>(size_of(contract.value));
    for (int64_t system = 0; system < batch; ++system) {
      std::copy_n(tight.begin() + system * n * size, n * size,
                  padded.bytes.begin() + system * stride * size);
    }
    padded.used = n;
    padded.stride = stride;
    return padded;
  };
  Arguments arguments{
      .integers = {{"n", n}, {"batch", batch + leading_systems}, {"stride", stride}}};
  arguments.arrays.push_back(array("lower", Part::matrix, lower, 0));
  arguments.arrays.push_back(array("diag", Part::matrix, diag, 1));
  arguments.arrays.push_back(array("upper", Part::matrix, upper, 0));
  add_rhs_and_x(arguments, array("rhs", Part::vectors, rhs, 0), in_place, leading_systems * n);
  return arguments;
}

std::vector<InvalidArgument> TridiagonalProblem::invalid_arguments() const {
  return {{"n", -1}, {"batch", -1}, {"stride", n - 1}};
}

std::string TridiagonalProblem::describe(const Contract& contract) const {
  ArraysText arrays(contract.value);
  arrays.add("lower", lower);
  arrays.add("diag", diag);
  arrays.add("upper", upper);
  arrays.add("rhs", rhs);
  return fmt::format(
      "{}{} of n = {}{}{}{}",
      huge() ? fmt::format("behind {} systems of filler: ", leading_systems) : "",
      counted(batch, "system"), n,
      padding > 0 ? fmt::format(", stride = {} (arrays are shown and numbered without padding)",
                                n + padding)
                  : "",
      in_place ? ", in place" : "", arrays.str());
}

void TridiagonalProblem::write(FieldWriter& fields) const {
  fields.integer("n", n);
  fields.integer("batch", batch);
  if (padding > 0) fields.integer("stride", n + padding);
  if (huge()) fields.integer("leading_systems", leading_systems);
  fields.flag("in_place", in_place);
  fields.reals("lower", lower);
  fields.reals("diag", diag);
  fields.reals("upper", upper);
  fields.reals("rhs", rhs);
}

ProblemPtr TridiagonalProblem::read(FieldReader& fields) {
  constexpr int64_t most = FieldReader::most_elements;
  auto problem = std::make_shared<TridiagonalProblem>();
  const int64_t n = problem->n = fields.integer("n", {0, most});
  const int64_t stride = fields.integer("stride", {n, most}, n);
  problem->padding = stride - n;
  problem->batch = fields.integer("batch", {0, most / std::max<int64_t>(stride, 1)}, 1);
  problem->leading_systems =
      fields.integer("leading_systems", {0, stride == n ? int64_t{1} << 31 : 0}, 0);
  problem->in_place = fields.flag("in_place");
  problem->lower = fields.reals("lower", n * problem->batch, n);
  problem->diag = fields.reals("diag", n * problem->batch, n);
  problem->upper = fields.reals("upper", n * problem->batch, n);
  problem->rhs = fields.reals("rhs", n * problem->batch, n);
  return problem;
}

/// The systems become the diagonal blocks of one matrix.
Operands TridiagonalProblem::operands() const {
  reference::BlockMatrix a{.block_cols = n * batch};
  const auto store = [&](int64_t column, double value) {
    a.col_ind.push_back(column);
    a.values.push_back(value);
  };
  for (int64_t i = 0; i < n * batch; ++i) {
    if (i % n > 0) store(i - 1, lower[i]);
    store(i, diag[i]);
    if (i % n < n - 1) store(i + 1, upper[i]);
    a.row_ptr.push_back(a.blocks());
  }
  return {std::move(a), {{"rhs", rhs}}};
}

}  // namespace warpcheck
