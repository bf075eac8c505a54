// The shape of a function's code, once `order_blocks` has laid it out.
#pragma once

#include <vector>

#include "interpreter/frame.hpp"

namespace warpcheck::sim {

struct BasicBlock {
  /// Indices in the code.
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  // The rest are indices of blocks. One past the last stands for the function's end.
  std::vector<std::uint32_t> successors;
  /// Those whose running its branch decides directly.
  std::vector<std::uint32_t> dependents;
  /// If it is the head of a loop, one past the loop's last block. Otherwise 0.
  std::uint32_t loop_end = 0;
};

std::vector<BasicBlock> basic_blocks(const Function& function);

}  // namespace warpcheck::sim
