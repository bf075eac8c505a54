#include "engine/shrink.hpp"

#include <gtest/gtest.h>

#include "planned_cases.hpp"

namespace warpcheck {
namespace {

TEST(Shrink, KeepsTheBlockShapeAndWhatTheFaultNeeds) {
  const Contract contract = contract_of("spmv");
  Random random(1);
  const Recipe recipe{{{"n_var", 3}, {"n_eqn", 2}, {"rows", 40}, {"length", 6}}};
  const Case start = {{built_in("spmv").generator->draw(contract, recipe, random)}};

  // The fault is in the first entry of a row's third block.
  const Case smallest = shrink(start, [&](const Case& calls) {
    const BlockMatrix a = calls[0].problem.matrix();
    for (int64_t row = 0; row < a.block_rows(); ++row) {
      if (columns_of(a, row).size() > 2 && a.values[(a.row_ptr[row] + 2) * 6] != 0)
        return Attempt::still_fails;
    }
    return Attempt::lost;
  });
  EXPECT_EQ(
      describe(smallest[0].problem, contract),
      "3x2 blocks, row_ptr = [0, 3], col_ind = [0, 1, 2], values[12] = 1, x all 0, all else 0");
}

TEST(Shrink, StopsWhenTheBudgetIsSpent) {
  Random random(1);
  const Case start = {{built_in("ilu0").generator->draw(contract_of("ilu0"), {}, random)}};
  int attempts = 0;
  const Case kept = shrink(
      start, [&](const Case&) { return ++attempts < 3 ? Attempt::lost : Attempt::out_of_budget; });
  EXPECT_EQ(attempts, 3);
  EXPECT_EQ(kept[0].problem["values"], start[0].problem["values"]);
}

}  // namespace
}  // namespace warpcheck
