// Long block diagonal problems whose rows repeat, so that the reference need solve only a few.
#pragma once

#include "operations/preconditioner/problem.hpp"

namespace warpcheck {

/// Makes the values and the right-hand side of a block diagonal problem periodic.
void repeat_rows(PreconditionerProblem& problem);

/// What `problem.solve` gives, but quickly for such a problem.
reference::SolutionOrBreakdown solve_repeated_once(const PreconditionerProblem& problem,
                                                   reference::Precision precision);

}  // namespace warpcheck
