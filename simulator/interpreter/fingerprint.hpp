// What decides a warp's future while memory stays as it is.
#pragma once

#include "interpreter/warp.hpp"

namespace warpcheck::sim {

/// Hashes the state of a warp, but for the registers that cannot matter until a loop has ended,
/// such as a count of its turns. A warp that gives the same hash twice is going round in a circle.
std::uint64_t fingerprint(const Warp& warp);

}  // namespace warpcheck::sim
