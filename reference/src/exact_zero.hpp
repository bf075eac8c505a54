#pragma once

#include "ilu0_factors.hpp"

namespace warpcheck::reference {

/// Whether the zero pivot owes nothing to rounding, so that a solver of any precision meets it too.
bool is_exact_zero(const Ilu0Factors& factors, const Breakdown& breakdown);

}  // namespace warpcheck::reference
