#include "session/picture.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include "planned_cases.hpp"

namespace warpcheck {
namespace {

TEST(Picture, ShowsTheOneNonzeroOfALongRowOrOfAWideBlock) {
  for (const auto& [blocks, n_eqn] : {std::pair{100, 1}, {50, 2}, {1, 100}}) {
    BlockMatrix a{blocks, 1, n_eqn, {0, blocks}, Indices(blocks), Vector(100)};
    std::iota(a.col_ind.begin(), a.col_ind.end(), 0);
    a.values[99] = 7;
    Problem problem(built_in("spmv"));
    problem.sizes["n_eqn"] = n_eqn;
    problem.set_matrix(built_in("spmv").matrices[0], a);
    problem.settle();

    const Picture picture = picture_of(problem, {}, Scalar::f64);
    EXPECT_EQ(picture.columns.size(), 40U);
    EXPECT_EQ(picture.columns.back(), 99);
    EXPECT_EQ(picture.entries.at(0).back(), "7");
  }
}

TEST(Picture, NamesEachColumnOfTheInversesByItsIndex) {
  const Problem problem = problem_of("jacobi", R"("writes_inverses": true, "n_var": 2,
      "row_ptr": [0, 1], "col_ind": [0], "values": [1, 0, 0, 1])");
  const Trial trial{
      .findings = {{Kind::wrong_value}},
      .expectation = expectation_of(problem, contract_of("jacobi", {"writes_inverses"})),
      .output = Vector{1, 5, 0, 1},
      .unwritten = std::vector<bool>(4)};

  const Picture::Vector last = picture_of(problem, trial, Scalar::f64).beside.back();
  EXPECT_EQ(last.name, "got inverses[2 row + 1]");
  EXPECT_THAT(last.entries, testing::ElementsAre("5", "1"));
  EXPECT_THAT(last.wrong, testing::ElementsAre(0));
}

}  // namespace
}  // namespace warpcheck
