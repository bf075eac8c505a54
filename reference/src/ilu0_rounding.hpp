#pragma once

#include <optional>

#include "blocks.hpp"
#include "ilu0_factors.hpp"

namespace warpcheck::reference {

/// An error for each result of an ILU0 solve, laid out as in Ilu0Factors.
struct Ilu0Errors {
  ErrorBlocks reduced;
  ErrorBlocks y;
  ErrorBlocks x;
};

/// The most rounding error that each step adds, given exact operands. Nothing if a step may
/// overflow.
std::optional<Ilu0Errors> local_errors(const Ilu0Factors& factors, Precision precision);

/// Where errors of at most `local` lead if all of them add up.
Ilu0Errors propagate_worst_case(const Ilu0Factors& factors, Ilu0Errors local);

/// Where errors of exactly `local` lead, to first order.
Ilu0Errors propagate_signed(const Ilu0Factors& factors, Ilu0Errors local);

/// Whether such errors leave every pivot block far from singular, as first-order analysis needs.
bool pivots_survive(const Ilu0Factors& factors, const ErrorBlocks& reduced_errors,
                    Precision precision);

}  // namespace warpcheck::reference
