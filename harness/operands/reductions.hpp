// How each kind of operand is made simpler.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

/// Smaller sizes and fewer blocks; then flags, padding and scalars as they usually are. The shape
/// of a block is not among them: it is what the author of a kernel wants to know.
std::vector<Reduction> structural_reductions(const Signature& signature);

/// Those, and then elements that are 0 or 1.
std::vector<Reduction> all_reductions(const Signature& signature);

/// Nothing if that changes nothing, or the problem is too small for it.
std::optional<Problem> reduced(Problem problem, const Reduction& reduction, int64_t first,
                               int64_t last);

}  // namespace warpcheck
