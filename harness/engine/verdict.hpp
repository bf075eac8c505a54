#pragma once

#include "engine/prepare.hpp"
#include "engine/trial.hpp"
#include "engine/worker_process.hpp"

namespace warpcheck {

/// Turns what came of one call into findings, causes ahead of their effects.
Trial judge(const Problem& problem, const Contract& contract, PreparedCall call,
            const Exchange& exchange);

}  // namespace warpcheck
