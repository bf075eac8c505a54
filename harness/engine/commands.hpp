// The calls that follow the first of a case, as commands to the objects of a subject.
#pragma once

#include <cstdint>
#include <vector>

#include "model/recipe.hpp"

namespace warpcheck {

enum class ObjectCommand {
  apply,
  /// With no wait for the call before it.
  apply_at_once,
  /// One vector after another at a new address, and then an update with a new output.
  move_vectors,
  update,
  update_at_once,
  update_one_value,
  /// The call before it is a set-up or an update alone.
  leave_unapplied,
  /// A new object in the same buffers.
  new_pattern,
  /// A second object, with equal counts or of any shape, while the first lives on.
  set_up_twin,
  set_up_stranger,
  /// It ends, and the one before it is applied.
  go_back,
};

/// Those of a value of "sequence". Drawn ones are the same for the same seed.
std::vector<ObjectCommand> commands_of(int64_t sequence, const Contract& contract,
                                       std::uint64_t seed);

}  // namespace warpcheck
