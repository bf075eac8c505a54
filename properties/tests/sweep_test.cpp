// What the default sweep holds, seen without running any subject.

#include <gmock/gmock.h>

#include "cases/case_file.hpp"
#include "engine/pairwise.hpp"
#include "engine/plan.hpp"
#include "engine/shrink.hpp"
#include "engine/standing.hpp"
#include "operations/common/block_recipes.hpp"
#include "operations/ilu0/problem.hpp"
#include "operations/spmv/problem.hpp"
#include "operations/tridiagonal/problem.hpp"

namespace warpcheck {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

Contract contract_of(const std::string& operation, Features features = {}) {
  Contract contract{.operation = operation, .features = std::move(features)};
  if (operation == "tridiagonal") contract.limits["sizes"] = {1, 4097};
  if (operation != "tridiagonal") contract.limits["block_sizes"] = {1, 8};
  return contract;
}

std::vector<Case> cases_of(const Contract& contract, const Options& options = {.random_cases = 0}) {
  const SubjectInfo subject{"subject", contract};
  const Target target{subject, *operation_named(contract.operation), Device::sim, options};
  std::vector<Case> cases;
  for (const PlannedCase& planned : plan_check(target)) cases.push_back(planned.make());
  return cases;
}

template <class P>
const P& first_problem(const Case& calls) {
  return dynamic_cast<const P&>(*calls.front().problem);
}

std::vector<std::string> descriptions(const Contract& contract, const Options& options) {
  std::vector<std::string> all;
  for (const Case& calls : cases_of(contract, options))
    all.push_back(calls.back().problem->describe(contract));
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
    const BlockMatrix& a = first_problem<SpmvProblem>(calls).a;
    rows.insert(a.block_rows());
    lengths.insert(a.row_ptr[1]);
    if (a.row_ptr[1] <= 8) crossed.insert({a.n_var, a.n_eqn, a.row_ptr[1]});
  }
  EXPECT_EQ(crossed.size(), 8 * 8 * 9);
  EXPECT_THAT(lengths, IsSupersetOf(up_to(0, 130, powers)));
  EXPECT_THAT(rows, IsSupersetOf(up_to(1, 130, powers)));
  EXPECT_GT(*rows.rbegin(), 75'000);
}

TEST(Sweep, TridiagonalHasEverySmallSizeAndTheLimit) {
  Contract contract = contract_of("tridiagonal");
  contract.limits["sizes"] = {2, 1500};
  std::set<int64_t> sizes;
  std::set<int64_t> batches;
  for (const Case& calls : cases_of(contract)) {
    sizes.insert(first_problem<TridiagonalProblem>(calls).n);
    batches.insert(first_problem<TridiagonalProblem>(calls).batch);
  }
  EXPECT_THAT(sizes, IsSupersetOf(up_to(2, 130, powers)));
  EXPECT_TRUE(*sizes.begin() == 2 && *sizes.rbegin() == 1500);
  EXPECT_TRUE(*batches.begin() == 1 && *batches.rbegin() > 65'536);
}

TEST(Sweep, Ilu0HasEveryRowLength) {
  std::set<int64_t> lengths;
  for (const Case& calls : cases_of(contract_of("ilu0"))) {
    const BlockMatrix& a = first_problem<Ilu0Problem>(calls).a;
    for (int64_t row = 0; row < a.block_rows(); ++row)
      lengths.insert(std::ssize(columns_of(a, row)));
  }
  EXPECT_THAT(lengths, IsSupersetOf(up_to(1, 65)));
}

TEST(Sweep, Ilu0EliminatesALongRowWithAnotherAtEveryBlockSize) {
  std::set<int64_t> sizes;
  for (const Case& calls : cases_of(contract_of("ilu0"))) {
    const BlockMatrix& a = first_problem<PreconditionerProblem>(calls).a;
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
  for (const Case& calls : cases_of(contract_of("spmv", {"square_blocks"}))) {
    const BlockMatrix& a = first_problem<SpmvProblem>(calls).a;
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

TEST(Pivoting, ASystemThatAStableSolverMayOverflowOnIsNotJudged) {
  Contract contract = contract_of("tridiagonal", {"pivoting"});
  contract.value = Scalar::f32;
  const auto judged = [&](double first_row, double second_row) {
    auto problem = std::make_shared<TridiagonalProblem>();
    problem->n = 2;
    problem->lower = {0, second_row};
    problem->diag = {0, second_row};
    problem->upper = {first_row, 0};
    problem->aim_at({1, 1});
    return prepare({{problem}}, contract).index() == 0;
  };
  EXPECT_TRUE(judged(0x1p103, 0x1p103));
  EXPECT_TRUE(judged(0x1p30, 1));
  EXPECT_FALSE(judged(0x1p103, 1));
}

TEST(Pivoting, ASystemThatIsSingularToWorkingPrecisionIsNotJudged) {
  for (const std::string name :
       {"pivoting_overflow", "pivoting_zero_pivot", "pivoting_underflow"}) {
    const CaseFile found = read_case_file(WARPCHECK_TESTS_SOURCE "/found/" + name + ".json");
    Contract contract = contract_of("tridiagonal", {"pivoting"});
    contract.value = Scalar::f32;
    EXPECT_NE(prepare(found.cases.at(0).calls, contract).index(), 0) << name;
  }
}

TEST(Pivoting, ASystemThatIsSingularOnlyInFloatIsJudgedInDouble) {
  const CaseFile found = read_case_file(WARPCHECK_TESTS_SOURCE "/found/pivoting_zero_pivot.json");
  EXPECT_EQ(prepare(found.cases.at(0).calls, contract_of("tridiagonal", {"pivoting"})).index(), 0);
}

TEST(Pivoting, AnUnjudgedSystemExcusesNoOtherOfItsBatch) {
  const CaseFile found = read_case_file(WARPCHECK_TESTS_SOURCE "/found/pivoting_overflow.json");
  const Case& calls = found.cases.at(0).calls;
  Contract contract = contract_of("tridiagonal", {"pivoting"});
  contract.value = Scalar::f32;

  // The second system says x = 1.
  TridiagonalProblem two = first_problem<TridiagonalProblem>(calls);
  two.batch = 2;
  for (Vector* const array : {&two.lower, &two.upper}) array->resize(2 * two.n, 0);
  for (Vector* const array : {&two.diag, &two.rhs}) array->resize(2 * two.n, 1);
  const reference::Solution solution = two.expect(contract).solution;
  Vector x(two.n, std::numeric_limits<double>::infinity());
  x.resize(2 * two.n, 1);
  EXPECT_FALSE(two.mismatch(contract, solution, "x", x));
  x.back() = 1.01;
  EXPECT_TRUE(two.mismatch(contract, solution, "x", x));
}

TEST(Pivoting, EverySystemOfTheSweepIsJudged) {
  Contract contract = contract_of("tridiagonal", {"pivoting"});
  contract.value = Scalar::f32;
  for (const Case& calls : cases_of(contract)) {
    const Problem& problem = *calls.front().problem;
    const auto bounds = problem.expect(contract).solution.bound;
    ASSERT_FALSE(bounds.empty()) << problem.describe(contract);
    ASSERT_TRUE(std::isfinite(std::ranges::max(bounds))) << problem.describe(contract);
  }
}

TEST(ZeroPivot, NoRefusalIsDemandedForOneThatRoundingMade) {
  const CaseFile found = read_case_file(WARPCHECK_TESTS_SOURCE "/found/jacobi_rounded_pivot.json");
  const Expectation expectation =
      found.cases.at(0).calls.at(0).problem->expect(contract_of("jacobi", {"refuses_zero_pivot"}));
  EXPECT_TRUE(expectation.is_outside());
  EXPECT_THAT(expectation.reason, testing::HasSubstr("depending on rounding"));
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

TEST(Shrink, KeepsTheBlockShapeAndWhatTheFaultNeeds) {
  const Contract contract = contract_of("spmv");
  Random random(1);
  const Recipe recipe{{{"n_var", 3}, {"n_eqn", 2}, {"rows", 40}, {"length", 6}}};
  const Case start = {{operation_named("spmv")->expand(contract, recipe, random)}};

  // The fault is in the first entry of a row's third block.
  const Case smallest = shrink(start, [&](const Case& calls) {
    const BlockMatrix& a = first_problem<SpmvProblem>(calls).a;
    for (int64_t row = 0; row < a.block_rows(); ++row) {
      if (columns_of(a, row).size() > 2 && a.values[(a.row_ptr[row] + 2) * 6] != 0)
        return Attempt::still_fails;
    }
    return Attempt::lost;
  });
  EXPECT_EQ(
      smallest[0].problem->describe(contract),
      "3x2 blocks, row_ptr = [0, 3], col_ind = [0, 1, 2], values[12] = 1, x all 0, all else 0");
}

TEST(Shrink, StopsWhenTheBudgetIsSpent) {
  Random random(1);
  const Case start = {{operation_named("ilu0")->expand(contract_of("ilu0"), {}, random)}};
  int attempts = 0;
  const Case kept = shrink(
      start, [&](const Case&) { return ++attempts < 3 ? Attempt::lost : Attempt::out_of_budget; });
  EXPECT_EQ(attempts, 3);
  EXPECT_EQ(kept[0].problem, start[0].problem);
}

TEST(BlockMap, GroupsShapesByTheirFirstFailingLength) {
  std::vector<Sample> samples;
  for (const auto& [size, from] :
       std::map<int64_t, int64_t>{{1, 9}, {2, 9}, {3, 4}, {4, 1}, {5, 1}}) {
    for (int64_t length = 0; length <= 8; ++length) {
      samples.push_back({{{{"n_var", size}, {"map_length", length}}}, length >= from});
    }
  }
  EXPECT_EQ(describe_block_map(samples, "with many rows"),
            "block sizes: 1 2 pass; 3 fails from 4 blocks a row, 4 5 from 1");
}

TEST(Filler, ShiftsTheProblemBehindIt) {
  SpmvProblem problem;
  problem.a = {.block_cols = 1, .row_ptr = {0, 1}, .col_ind = {0}, .values = {2}};
  problem.x = {3};
  problem.layout = {.leading_rows = 4, .leading_row_length = 2};
  Arguments arguments = problem.arguments(contract_of("spmv"));
  EXPECT_EQ(arguments.integers["blocks"], 9);
  EXPECT_EQ(arguments.find("row_ptr")->bytes, pack(Scalar::i32, Indices{8, 9}));
  EXPECT_EQ(arguments.find("col_ind")->bytes, pack(Scalar::i32, Indices{4}));
  EXPECT_THAT(problem.expect(contract_of("spmv")).solution.value, ElementsAre(6));
}

}  // namespace
}  // namespace warpcheck
