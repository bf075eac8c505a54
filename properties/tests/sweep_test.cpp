// What the default sweep holds, seen without running any subject.

#include <gmock/gmock.h>

#include <warpcheck/reference/preconditioner.hpp>

#include "engine/pairwise.hpp"
#include "engine/prepare.hpp"
#include "generators/graphs.hpp"
#include "generators/maps.hpp"
#include "operands/placement.hpp"
#include "operands/scaling.hpp"
#include "tests/planned_cases.hpp"

namespace warpcheck {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

std::vector<std::string> descriptions(const Contract& contract, const Options& options) {
  std::vector<std::string> all;
  for (const Case& calls : cases_of(contract, options))
    all.push_back(describe(calls.back().problem, contract));
  return all;
}

Indices up_to(int64_t first, int64_t last, Indices more = {}) {
  for (int64_t count = first; count <= last; ++count) more.push_back(count);
  return more;
}

const Indices powers = {255, 256, 257, 511, 512, 513, 1023, 1024, 1025};

TEST(Sweep, SpmvCrossesEveryShapeWithShortRowsAndHasEveryCount) {
  std::set<std::array<int64_t, 3>> crossed;
  std::set<int64_t> lengths;
  std::set<int64_t> rows;
  for (const Case& calls : cases_of(contract_of("spmv"))) {
    const BlockMatrix a = calls[0].problem.matrix();
    rows.insert(a.block_rows());
    lengths.insert(a.row_ptr[1]);
    if (a.row_ptr[1] <= 8) crossed.insert({a.n_var, a.n_eqn, a.row_ptr[1]});
  }
  EXPECT_EQ(crossed.size(), 8 * 8 * 9);
  EXPECT_THAT(lengths, IsSupersetOf(up_to(0, 130, powers)));
  EXPECT_THAT(rows, IsSupersetOf(up_to(1, 130, powers)));
  EXPECT_GT(*rows.rbegin(), 1 << 20);
}

/// The most block rows at each block size, or equations in all, without making any case.
std::map<int64_t, int64_t> giants_of(const Contract& contract) {
  std::map<int64_t, int64_t> sizes;
  for (const Recipe& recipe : built_in(contract.operation).generator->sweep(contract)) {
    if (recipe.use != Recipe::Use::giant) continue;
    sizes[recipe.get("n_var", 1)] = recipe.get("rows", recipe.get("n", 0) * recipe.get("batch", 0));
  }
  return sizes;
}

TEST(Sweep, IsVeryLargeInTwoWaysAtOnce) {
  std::map<int64_t, int64_t> long_grids = {{1, 1'048'577}};
  for (const int64_t size : up_to(2, 8)) long_grids[size] = 65'537;
  for (const char* operation : {"spmv", "ilu0", "dilu", "jacobi"})
    EXPECT_EQ(giants_of(contract_of(operation)), long_grids) << operation;
  EXPECT_EQ(giants_of(contract_of("tridiagonal")).at(1), 4'097 * 256);
}

TEST(Sweep, RepeatedRowsHaveTheSolutionOfTheWholeProblem) {
  const Contract contract = contract_of("ilu0");
  const Recipe recipe{{{"rows", 2'500}, {"pattern", by_graph::diagonal}}, Recipe::Use::giant};
  Random random(0);
  const Problem problem = built_in("ilu0").generator->draw(contract, recipe, random);
  ASSERT_EQ(problem["rhs"][3 * 1'009], problem["rhs"][0]);
  const auto solved = std::get<reference::Solution>(
      reference::solve_ilu0({problem.matrix(), problem["rhs"]}, contract.precision()));
  EXPECT_EQ(expectation_of(problem, contract).solution.value, solved.value);
  EXPECT_EQ(expectation_of(problem, contract).solution.bound, solved.bound);
}

TEST(Sweep, StaysWithinTheMagnitudesAndReachesTheirEnds) {
  for (const char* operation : {"spmv", "tridiagonal", "jacobi"}) {
    Contract contract = contract_of(operation);
    contract.limits["sizes"] = {1, 40};
    contract.magnitudes = {1e3, 1e12};
    Magnitudes seen;
    int64_t outside = 0;
    const std::vector<Case> cases = cases_of(contract);
    for (const Case& calls : cases) {
      const bool inside = prepare(calls, contract).index() == 0;
      outside += inside ? 0 : 1;
      const auto [lo, hi] = magnitudes_of(calls[0].problem);
      if (inside && hi > 0) seen.include(lo), seen.include(hi);
    }
    EXPECT_LE(100 * outside, std::ssize(cases)) << operation;
    EXPECT_TRUE(1e3 <= seen.lo && seen.lo < 4e3) << operation << seen.lo;
    EXPECT_TRUE(1e12 / 4 < seen.hi && seen.hi <= 1e12) << operation << seen.hi;
  }
}

TEST(Sweep, TridiagonalHasEverySmallSizeAndTheLimit) {
  Contract contract = contract_of("tridiagonal");
  contract.limits["sizes"] = {2, 1500};
  std::set<int64_t> sizes;
  std::set<int64_t> batches;
  for (const Case& calls : cases_of(contract)) {
    sizes.insert(calls[0].problem.size("n"));
    batches.insert(calls[0].problem.size("batch"));
  }
  EXPECT_THAT(sizes, IsSupersetOf(up_to(2, 130, powers)));
  EXPECT_TRUE(*sizes.begin() == 2 && *sizes.rbegin() == 1500);
  EXPECT_TRUE(*batches.begin() == 1 && *batches.rbegin() > 65'536);
}

TEST(Sweep, Ilu0HasEveryRowLength) {
  std::set<int64_t> lengths;
  for (const Case& calls : cases_of(contract_of("ilu0", {"short_sweep"}))) {
    const BlockMatrix a = calls[0].problem.matrix();
    for (int64_t row = 0; row < a.block_rows(); ++row)
      lengths.insert(std::ssize(columns_of(a, row)));
  }
  EXPECT_THAT(lengths, IsSupersetOf(up_to(1, 65)));
}

TEST(Sweep, Ilu0EliminatesALongRowWithAnotherAtEveryBlockSize) {
  std::set<int64_t> sizes;
  for (const Case& calls : cases_of(contract_of("ilu0", {"short_sweep"}))) {
    const BlockMatrix a = calls[0].problem.matrix();
    for (int64_t row = 0; row < a.block_rows(); ++row) {
      if (columns_of(a, row).size() <= 40) continue;
      for (const int64_t k : columns_of(a, row)) {
        if (k < row && columns_of(a, k).size() > 40) sizes.insert(a.n_var);
      }
    }
  }
  EXPECT_THAT(sizes, IsSupersetOf(up_to(1, 8)));
}

TEST(Sweep, SpmvEndsInALongRowAmongShortOnesAtEveryBlockSize) {
  std::set<int64_t> sizes;
  for (const Case& calls : cases_of(contract_of("spmv", {"square_blocks", "short_sweep"}))) {
    const BlockMatrix a = calls[0].problem.matrix();
    if (columns_of(a, a.block_rows() - 1).size() > 256 && a.blocks() < 10 * a.block_rows())
      sizes.insert(a.n_var);
  }
  EXPECT_THAT(sizes, IsSupersetOf(up_to(1, 8)));
}

// A case outside the contract is left out in silence, so a generator that strays thins the sweep.
TEST(Sweep, HardlyAnyCaseFallsOutsideTheContract) {
  std::vector<Contract> contracts = {
      contract_of("spmv", {"square_blocks", "square_matrices", "one_based", "accumulates"}),
      contract_of("tridiagonal", {"power_of_two_sizes", "in_place"}),
      contract_of("tridiagonal", {"pivoting", "refuses_singular", "any_stride", "ignores_corners"}),
      contract_of("ilu0", {"symmetric_pattern", "refuses_zero_pivot", "refuses_missing_diagonal"})};
  contracts[0].limits["row_lengths"] = {1, 7};
  contracts[3].limits["row_lengths"] = {0, 9};
  for (Contract& contract : contracts) {
    contract.value = Scalar::f32;
    contract.limits["sizes"] = {4, 512};
    const std::vector<Case> cases = cases_of(contract, {});
    const auto outside = std::ranges::count_if(
        cases, [&](const Case& calls) { return prepare(calls, contract).index() != 0; });
    EXPECT_LE(100 * outside, std::ssize(cases)) << contract.operation;
  }
}

TEST(Sweep, OnlyTheRandomCasesDependOnTheSeed) {
  const Contract contract = contract_of("tridiagonal");
  const auto sweep = [&](std::uint64_t seed) {
    return descriptions(contract, {.seed = seed, .random_cases = 0});
  };
  const auto drawn = [&](std::uint64_t seed) {
    return descriptions(contract, {.seed = seed, .skip_sweep = true});
  };
  EXPECT_EQ(sweep(1), sweep(2));
  EXPECT_EQ(drawn(1), drawn(1));
  EXPECT_NE(drawn(1), drawn(2));
}

TEST(Pairwise, EveryPairMeetsInFewRecipes) {
  std::vector<Dimension> dimensions;
  for (const char* name : {"a", "b", "c", "d", "e", "f"})
    dimensions.push_back({name, {1, 2, 3, 4}});
  const std::vector<Recipe> recipes = pairwise(dimensions);
  std::set<std::tuple<std::string, int64_t, std::string, int64_t>> met;
  for (const Recipe& recipe : recipes) {
    for (const auto& [one, a] : recipe.values) {
      for (const auto& [other, b] : recipe.values) {
        if (one < other) met.emplace(one, a, other, b);
      }
    }
  }
  EXPECT_EQ(met.size(), 15 * 16);
  EXPECT_LE(recipes.size(), 2 * 16);
}

TEST(BlockMap, GroupsShapesByTheirFirstFailingLength) {
  std::vector<Sample> samples;
  for (const auto& [size, from] :
       std::map<int64_t, int64_t>{{1, 9}, {2, 9}, {3, 4}, {4, 1}, {5, 1}}) {
    for (int64_t length = 0; length <= 8; ++length) {
      samples.push_back({{{{"n_var", size}, {"map_length", length}}}, length >= from});
    }
  }
  EXPECT_EQ(describe_block_map(samples, "in a larger matrix"),
            "block sizes: 1 2 pass; 3 fails from 4 blocks a row, 4 5 from 1");
}

TEST(Filler, ShiftsTheProblemBehindIt) {
  const Problem problem = problem_of("spmv", R"("row_ptr": [0, 1], "col_ind": [0], "values": [2],
      "x": [3], "leading_rows": 4, "leading_row_length": 2)");
  Arguments arguments = arguments_of(problem, contract_of("spmv"));
  EXPECT_EQ(arguments.integers["blocks"], 9);
  EXPECT_EQ(arguments.find("row_ptr")->bytes, pack(Scalar::i32, Vector{8, 9}));
  EXPECT_EQ(arguments.find("col_ind")->bytes, pack(Scalar::i32, Vector{4}));
  EXPECT_THAT(expectation_of(problem, contract_of("spmv")).solution.value, ElementsAre(6));
}

}  // namespace
}  // namespace warpcheck
