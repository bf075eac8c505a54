#pragma once

#include <utility>
#include <vector>

#include "interpreter/control_flow.hpp"

namespace warpcheck::sim {

/// A function's code with a register for each value, so that two values that happen to share a
/// variable do not seem to share its uses. A register that is written once keeps its number.
struct SingleAssignment {
  SingleAssignment(const Function& function, std::span<const BasicBlock> blocks,
                   std::size_t registers);

  std::vector<Instruction> code;
  /// For each register, the function's own that it stands for.
  std::vector<std::uint32_t> originals;
  /// The first register's value goes into the second, where a block starts.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> merges;
};

}  // namespace warpcheck::sim
