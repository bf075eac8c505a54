// A problem's operands as the references take them. V is double or Complex.
#pragma once

#include <type_traits>

#include "model/operation.hpp"

namespace warpcheck {

using reference::Complex;

template <class V>
std::vector<V> numbers_of(const Problem& problem, const std::string& array,
                          bool conjugated = false) {
  std::vector<V> numbers(problem[array].begin(), problem[array].end());
  if constexpr (std::is_same_v<V, Complex>) {
    const Vector& imaginary = problem[array + "_imag"];
    for (std::size_t i = 0; i < imaginary.size(); ++i)
      numbers[i].imag(conjugated ? -imaginary[i] : imaginary[i]);
  }
  return numbers;
}

template <class V>
V scalar_of(const Problem& problem, const std::string& scalar) {
  V number = problem.scalars.at(scalar);
  if constexpr (std::is_same_v<V, Complex>) number.imag(problem.scalars.at(scalar + "_imag"));
  return number;
}

/// It heeds the flag "conjugated".
template <class V>
reference::BlockMatrixOf<V> matrix_of(const Problem& problem, const std::string& name = "") {
  BlockMatrix a = problem.matrix(name);
  if constexpr (std::is_same_v<V, Complex>) {
    return {a.block_cols,
            a.n_var,
            a.n_eqn,
            std::move(a.row_ptr),
            std::move(a.col_ind),
            numbers_of<V>(problem, problem.operation()[name].field("values"),
                          problem.flags.contains("conjugated"))};
  } else {
    return a;
  }
}

/// An operation's `expect`, from `solve(V{}, problem, precision)`.
template <class Solve>
auto for_either_type(const Solve& solve) {
  return [=](const Problem& problem, const Contract& contract) -> Expectation {
    return problem.operation().complex ? solve(Complex{}, problem, contract.precision())
                                       : solve(0.0, problem, contract.precision());
  };
}

}  // namespace warpcheck
