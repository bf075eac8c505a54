// The cases of any operation, made from its operands.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

/// What an operation knows of its own cases.
struct Additions {
  std::function<void(const Contract&, std::vector<Dimension>&)> dimensions{};
  std::function<void(const Contract&, std::vector<Recipe>&)> cases{};
  /// Changes a problem whose `part`, and all after it, has just been drawn. When that is done anew,
  /// the recipe is empty.
  std::function<void(Problem&, Part, const Recipe&, const Contract&, Random&)> finish{};
  /// The shared sweep has larger cases only at the smallest block size.
  int64_t most_work = Range::unlimited;
};

/// The first matrix sets the sweep: that of graphs.hpp if its declaration says anything of its
/// diagonal or its triangles, and else that of rows.hpp. With no matrix, it is that of sizes.hpp.
std::unique_ptr<Generator> operand_generator(const Operation& operation, Additions additions);

}  // namespace warpcheck
