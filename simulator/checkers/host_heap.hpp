// The blocks of the program's heap, so that a copy can be held to the length of its host buffer.
#pragma once

#include <optional>

#include "memory/allocation.hpp"

namespace warpcheck::sim {

/// The block from `new` or `malloc` that holds the address, as long as it was asked for. Nothing if
/// there is none, or if the program has another allocator than the C library's.
std::optional<Allocation> find_heap_block(Address address);

}  // namespace warpcheck::sim
