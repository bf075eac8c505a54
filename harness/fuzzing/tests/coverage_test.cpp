#include "fixture.hpp"

namespace warpcheck {
namespace {

using Coverage = Measuring;

std::string lcov_line(const char* tag, int line, const char* rest) {
  return std::string("\n") + tag + ":" + std::to_string(line) + "," + rest + "\n";
}

TEST_F(Coverage, CountsTheThreadsOnEachLineAndEachSideOfABranch) {
  write("seven.json", R"({"format": 1, "cases": [{"operation": "tridiagonal", "n": 1, "batch": 7,
    "lower": [0], "diag": [2], "upper": [0], "rhs": [6]}]})");
  ASSERT_EQ(run("warpcheck fuzz" + small + "--subject divide --corpus . --time 0 --coverage"), 0)
      << output;
  const std::string lcov = read("warpcheck-out/coverage.info");
  EXPECT_THAT(lcov, HasSubstr("SF:" WARPCHECK_SMALL_KERNELS "\n"));
  EXPECT_THAT(lcov, HasSubstr(lcov_line("DA", line_of("guard"), "32")));
  EXPECT_THAT(lcov, HasSubstr(lcov_line("DA", line_of("divide"), "7")));
  EXPECT_THAT(lcov, HasSubstr(lcov_line("BRDA", line_of("guard"), "0,0,25")));
  EXPECT_THAT(lcov, HasSubstr(lcov_line("BRDA", line_of("guard"), "0,1,7")));
  EXPECT_THAT(lcov, HasSubstr(lcov_line("DA", line_of("store"), "0")));
}

TEST_F(Coverage, ShowsDeadLinesAndKernelsThatWereNeverLaunched) {
  ASSERT_EQ(run("warpcheck check" + small + "--coverage"), 0) << output;
  EXPECT_THAT(read("warpcheck-out/coverage.info"),
              HasSubstr(lcov_line("DA", line_of("dead"), "0")));
  const nlohmann::json coverage = report().at("coverage");
  EXPECT_EQ(coverage.at("lines_covered"), coverage.at("lines").get<int>() - 1);
  ASSERT_EQ(coverage.at("never_launched").size(), 1);
  EXPECT_THAT(coverage["never_launched"][0].get<std::string>(), HasSubstr("multiply<1>"));
  EXPECT_THAT(output, HasSubstr("never launched: "));
}

TEST_F(Coverage, NeedsTheSimulator) {
  for (const char* command : {"check --coverage", "fuzz --coverage", "fuzz --changed", "mutate"}) {
    EXPECT_EQ(
        run(std::string("warpcheck ") + command + " \"$TESTS/small_original.so\" --device gpu"), 2);
    EXPECT_THAT(output, HasSubstr("simulator"));
  }
}

}  // namespace
}  // namespace warpcheck
