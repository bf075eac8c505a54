// The passes that make decoded code ready to run.
#pragma once

#include <optional>
#include <vector>

#include "interpreter/frame.hpp"

namespace warpcheck::sim {

/// What the decoder knows of a function beyond its code.
struct Draft {
  struct Register {
    unsigned bits;
    std::optional<std::uint64_t> constant;
  };

  /// The instruction at each mark.
  std::vector<std::uint32_t> marks;
  std::vector<Register> registers;
  bool is_kernel = false;
};

struct Decoded {
  Function* function;
  Draft draft;
};

/// Ends every basic block with a jump, and orders the blocks so that a loop is contiguous and only
/// jumps back to a loop's head go backward. Running the earliest of a warp's diverged paths first
/// then brings them together again as soon as that is possible. Targets become indices in the code.
void order_blocks(Function& function, const Draft& draft);

/// Sets `uses` and `is_guarded`, for functions that are laid out and still have their virtual
/// registers. Calls to any others count as unknown.
void find_value_uses(std::span<const Decoded> functions, KernelTraits& traits);

/// Packs the virtual registers into few slots, so that a warp's frame stays in the cache.
void assign_registers(Function& function, const Draft& draft);

/// Adds the instruction that makes `function.unset` undefined, as late as it can come.
void mark_unset_registers(Function& function);

/// Calls `visit` with a reference to each target of the instruction that ends a block.
template <class Visit>
void for_each_target(Function& function, Instruction& last, Visit visit) {
  if (last.flow == Flow::branch) {
    visit(last.target);
    visit(last.otherwise);
  } else if (last.flow == Flow::table) {
    for (std::uint32_t& target : function.jump_tables[last.mode]) visit(target);
  }
}

}  // namespace warpcheck::sim
