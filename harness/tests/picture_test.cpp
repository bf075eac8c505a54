#include "session/picture.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "operations/jacobi/problem.hpp"
#include "operations/spmv/problem.hpp"

namespace warpcheck {
namespace {

TEST(Picture, ShowsTheOneNonzeroOfALongRowOrOfAWideBlock) {
  for (const auto& [blocks, n_eqn] : {std::pair{100, 1}, {50, 2}, {1, 100}}) {
    SpmvProblem problem;
    problem.a = {.block_cols = blocks, .n_eqn = n_eqn, .row_ptr = {0, blocks}};
    problem.a.col_ind.resize(blocks);
    std::iota(problem.a.col_ind.begin(), problem.a.col_ind.end(), 0);
    problem.a.values = problem.x = Vector(100);
    problem.a.values[99] = 7;

    const Picture picture = picture_of(problem, {}, Scalar::f64);
    EXPECT_EQ(picture.columns.size(), 40U);
    EXPECT_EQ(picture.columns.back(), 99);
    EXPECT_EQ(picture.entries.at(0).back(), "7");
  }
}

TEST(Picture, NamesEachColumnOfTheInversesByItsIndex) {
  JacobiProblem problem;
  problem.a = {.block_cols = 1,
               .n_var = 2,
               .n_eqn = 2,
               .row_ptr = {0, 1},
               .col_ind = {0},
               .values = {1, 0, 0, 1}};
  const Trial trial{.findings = {{Kind::wrong_value}},
                    .expectation = {.solution = {{1, 0, 0, 1}, {0, 0, 0, 0}}},
                    .output_name = "inverses",
                    .output = Vector{1, 5, 0, 1},
                    .unwritten = std::vector<bool>(4)};

  const Picture::Vector last = picture_of(problem, trial, Scalar::f64).beside.back();
  EXPECT_EQ(last.name, "got inverses[2 row + 1]");
  EXPECT_THAT(last.entries, testing::ElementsAre("5", "1"));
  EXPECT_THAT(last.wrong, testing::ElementsAre(0));
}

}  // namespace
}  // namespace warpcheck
