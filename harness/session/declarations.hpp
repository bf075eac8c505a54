// From what a subject has declared to its operation.
#pragma once

#include "worker/messages.hpp"

namespace warpcheck {

/// Looks it up among `known` or, if the subject declares a new one, adds that. Narrows the contract
/// to the operation's sizes. Throws std::invalid_argument for a declaration that makes no sense.
void give_operation(SubjectInfo& subject, Operations& known);

}  // namespace warpcheck
