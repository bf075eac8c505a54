// Which problems are judged at all.

#include "engine/prepare.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "cases/case_file.hpp"
#include "operations/tridiagonal.hpp"
#include "planned_cases.hpp"

namespace warpcheck {
namespace {

TEST(Pivoting, ASystemThatAStableSolverMayOverflowOnIsNotJudged) {
  Contract contract = contract_of("tridiagonal", {"pivoting"});
  contract.value = Scalar::f32;
  const auto judged = [&](double first_row, double second_row) {
    Problem problem(built_in("tridiagonal"));
    problem.sizes = {{"batch", 1}, {"n", 2}};
    problem.set("lower", {0, second_row});
    problem.set("diag", {0, second_row});
    problem.set("upper", {first_row, 0});
    tridiagonal_recipe::aim_at(problem, {1, 1});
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
  Problem two = calls[0].problem;
  const int64_t n = two.size("n");
  two.sizes["batch"] = 2;
  for (const char* const array : {"lower", "upper"}) two.edit(array).resize(2 * n, 0);
  for (const char* const array : {"diag", "rhs"}) two.edit(array).resize(2 * n, 1);
  const Expectation expected = expectation_of(two, contract);
  Vector x(n, std::numeric_limits<double>::infinity());
  x.resize(2 * n, 1);
  EXPECT_FALSE(mismatch_of(two, contract, expected, x));
  x.back() = 1.01;
  EXPECT_TRUE(mismatch_of(two, contract, expected, x));
}

TEST(Pivoting, EverySystemOfTheSweepIsJudged) {
  Contract contract = contract_of("tridiagonal", {"pivoting"});
  contract.value = Scalar::f32;
  for (const Case& calls : cases_of(contract)) {
    const Problem& problem = calls.front().problem;
    const auto bounds = expectation_of(problem, contract).solution.bound;
    ASSERT_FALSE(bounds.empty()) << describe(problem, contract);
    ASSERT_TRUE(std::isfinite(std::ranges::max(bounds))) << describe(problem, contract);
  }
}

TEST(ZeroPivot, NoRefusalIsDemandedForOneThatRoundingMade) {
  const CaseFile found = read_case_file(WARPCHECK_TESTS_SOURCE "/found/jacobi_rounded_pivot.json");
  const Expectation expectation = expectation_of(found.cases.at(0).calls.at(0).problem,
                                                 contract_of("jacobi", {"refuses_zero_pivot"}));
  EXPECT_TRUE(expectation.is_outside());
  EXPECT_THAT(expectation.reason, testing::HasSubstr("depending on rounding"));
}

}  // namespace
}  // namespace warpcheck
