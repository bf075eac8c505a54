// A pass means that something was judged.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::HasSubstr;

class Judged : public Workspace {
 protected:
  void write_cases(const std::string& cases) const {
    write("case.json", R"({"format": 1, "cases": [)" + cases + "]}");
  }

  /// With a right-hand side of ones, so that x[0] = n / 2.
  static std::string poisson(int n) {
    return R"({"operation": "tridiagonal", "n": )" + std::to_string(n) +
           R"(, "lower": {"0": 0, "else": -1}, "diag": {"else": 2}, "rhs": {"else": 1},
           "upper": {"else": -1, ")" +
           std::to_string(n - 1) + R"(": 0}})";
  }

  int replay_on_zeros() {
    return run("warpcheck replay case.json \"$TESTS/unruly.so\" --device sim --subject zeros");
  }

  int replay_on(const std::string& shipped) {
    return run("warpcheck replay case.json --device sim --subject " + shipped);
  }

  void expect_unjudged(int cases, int systems) const {
    EXPECT_EQ(result().at("verdict"), "not-run");
    EXPECT_EQ(result().at("unjudged"), nlohmann::json({{"cases", cases}, {"systems", systems}}));
  }
};

TEST_F(Judged, ZerosFailByTheirResidualWhereTheBoundIsLargerThanTheAnswer) {
  write_cases(poisson(1200));
  EXPECT_EQ(replay_on_zeros(), 1);
  EXPECT_THAT(output, HasSubstr("system 0 has a backward error of 1, and the bound is 0.5"));
}

TEST_F(Judged, SuchABoundPassesNoSolver) {
  write_cases(poisson(1200));
  EXPECT_EQ(replay_on("tridiagonal_f32"), 3);
  expect_unjudged(1, 0);
  EXPECT_EQ(replay_on("tridiagonal_f64"), 0);
  EXPECT_FALSE(result().contains("unjudged"));
}

TEST_F(Judged, OneUnjudgedCaseOfAFileWithholdsThePass) {
  write_cases(poisson(10) + ", " + poisson(3000));
  EXPECT_EQ(replay_on("tridiagonal_f32"), 3);
  expect_unjudged(1, 0);
  EXPECT_EQ(result().at("cases"), 1);
}

TEST_F(Judged, OneUnjudgedSystemOfABatchWithholdsThePass) {
  write_cases(R"({"operation": "tridiagonal", "n": 2, "batch": 2, "lower": [0, 2, 0, 0],
    "diag": [2, 2.0000005, 3, 3], "upper": [2, 0, 0, 0], "rhs": [1, 0, 0, 0]})");
  EXPECT_EQ(replay_on_zeros(), 3);
  expect_unjudged(0, 1);
  EXPECT_THAT(output, HasSubstr("not judged in this precision: 1 system\n"));
}

TEST_F(Judged, AMatrixThatOneSubjectCannotBeJudgedOnIsNoPass) {
  write("A.mtx", "%%MatrixMarket matrix array real general\n2 2\n1e-25\n2\n3\n1\n");
  EXPECT_EQ(run("warpcheck check --matrix A.mtx --device sim --subject '[is]*_f64_i32'"), 3);
  EXPECT_THAT(output, HasSubstr("pass spmv_f64_i32"));
  EXPECT_THAT(output, HasSubstr("not run ilu0_f64_i32 [simulator]  the problem is too ill-cond"));
}

}  // namespace
}  // namespace warpcheck
