#include "operations/jacobi/problem.hpp"

#include "model/text.hpp"

namespace warpcheck {

reference::SolutionOrBreakdown JacobiProblem::solve(reference::Precision precision) const {
  if (!writes_inverses) return reference::solve_jacobi(*this, precision);
  auto outcome = reference::invert_diagonal(a, precision);
  if (auto* stored = std::get_if<reference::Solution>(&outcome)) {
    const reference::Solution row_major = *stored;
    for (int64_t i = 0; i < std::ssize(row_major.value); ++i) {
      stored->value[stored_index(a, layout, i)] = row_major.value[i];
      stored->bound[stored_index(a, layout, i)] = row_major.bound[i];
    }
  }
  return outcome;
}

/// A case of either kind of subject runs on the other too.
ProblemPtr JacobiProblem::fitted(const Contract& contract) const {
  auto problem = std::make_shared<JacobiProblem>(*this);
  problem->fit_to(contract);
  problem->writes_inverses =
      contract.choose("writes_inverses", "writes_inverses_or_not", writes_inverses);
  problem->rhs.resize(problem->writes_inverses ? 0 : a.block_rows() * a.n_var, 1);
  if (problem->writes_inverses) {
    problem->relaxation = 1;
    problem->in_place = false;
  }
  return problem;
}

Expectation JacobiProblem::expect(const Contract& contract) const {
  if (writes_inverses && huge())
    return Expectation::outside("a huge case has no inverses to judge");
  return PreconditionerProblem::expect(contract);
}

Arguments JacobiProblem::arguments(const Contract& contract) const {
  Arguments arguments = writes_inverses ? arguments_of(a, layout, contract)
                                        : PreconditionerProblem::arguments(contract);
  arguments.integers["writes_inverses"] = writes_inverses ? 1 : 0;
  if (writes_inverses) {
    arguments.arrays.push_back(
        output_array("inverses", contract.value, a.block_rows() * a.block_area()));
  }
  return arguments;
}

std::string JacobiProblem::describe(const Contract& contract) const {
  if (!writes_inverses) return PreconditionerProblem::describe(contract);
  ArraysText arrays(contract.value);
  arrays.add("values", stored_values(a, layout));
  return describe_pattern(a, layout) + arrays.str();
}

void JacobiProblem::write(FieldWriter& fields) const {
  fields.flag("writes_inverses", writes_inverses);
  if (writes_inverses) {
    write_stored(fields, a, layout, true);
  } else {
    PreconditionerProblem::write(fields);
  }
}

void JacobiProblem::read(FieldReader& fields) {
  writes_inverses = fields.flag("writes_inverses");
  if (writes_inverses) {
    read_stored(fields, a, layout, true);
  } else {
    PreconditionerProblem::read(fields);
  }
}

}  // namespace warpcheck
