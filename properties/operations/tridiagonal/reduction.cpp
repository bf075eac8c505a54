// How a tridiagonal problem is made simpler.

#include <utility>

#include "operations/tridiagonal/problem.hpp"

namespace warpcheck {
namespace {

enum Axis {
  axis_systems,
  axis_equations,
  axis_handover,
  axis_model_equations,
  axis_signed_model_equations
};

}  // namespace

Indices TridiagonalProblem::axes() const { return {batch, n, 4, n * batch, n * batch}; }

ProblemPtr TridiagonalProblem::reduced(int axis, int64_t first, int64_t last) const {
  auto problem = std::make_shared<TridiagonalProblem>(*this);
  return problem->reduce(axis, first, last) ? problem : nullptr;
}

bool TridiagonalProblem::reduce(int axis, int64_t first, int64_t last) {
  switch (axis) {
    case axis_systems:
      for (Vector* array : {&lower, &diag, &upper, &rhs}) erase_groups(*array, first, last, n);
      batch -= last - first;
      return true;
    case axis_equations:
      erase_equations(first, last);
      return true;
    case axis_handover: {
      const Range chosen{first, last - 1};
      const bool packed = chosen.contains(0) && std::exchange(padding, 0) > 0;
      const bool parted = chosen.contains(1) && std::exchange(in_place, false);
      const bool cleared = chosen.contains(2) && has_corners();
      if (cleared) set_corners(0);
      const bool narrowed = chosen.contains(3) && padding > 1;
      if (narrowed) padding = 1;
      return packed || parted || cleared || narrowed;
    }
    default:
      return use_model_equations(first, last, axis == axis_signed_model_equations);
  }
}

/// From every system. The corners keep what they held.
void TridiagonalProblem::erase_equations(int64_t first, int64_t last) {
  const TridiagonalProblem whole = *this;
  for (Vector* array : {&lower, &diag, &upper, &rhs}) {
    Vector kept;
    for (int64_t i = 0; i < n * batch; ++i) {
      if (i % n < first || i % n >= last) kept.push_back((*array)[i]);
    }
    *array = std::move(kept);
  }
  n -= last - first;
  for (int64_t system = 0; system < batch && n > 0; ++system) {
    lower[system * n] = whole.lower[system * whole.n];
    upper[(system + 1) * n - 1] = whole.upper[(system + 1) * whole.n - 1];
  }
}

/// Equations of the form (-1, 4, -1), solved by ones in the first system, twos in the next, and so
/// on. One that keeps its sign is negated if its diagonal was negative.
bool TridiagonalProblem::use_model_equations(int64_t first, int64_t last, bool keeps_sign) {
  bool changed = false;
  for (int64_t i = first; i < last; ++i) {
    const double sign = keeps_sign && diag[i] < 0 ? -1 : 1;
    const auto set = [&](double& entry, double value) {
      changed = std::exchange(entry, sign * value) != sign * value || changed;
    };
    const int64_t system = i / n;
    const bool has_left = i % n > 0;
    const bool has_right = i % n < n - 1;
    if (has_left) set(lower[i], -1);
    if (has_right) set(upper[i], -1);
    set(diag[i], 4);
    set(rhs[i], static_cast<double>((4 - int{has_left} - int{has_right}) * (system + 1)));
  }
  return changed;
}

}  // namespace warpcheck
