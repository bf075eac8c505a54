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

TEST_F(Coverage, FoldsTheInstantiationsThatWereNeverLaunched) {
  std::string source = R"(#include <warpcheck/tridiagonal.hpp>
    template <int n> __global__ void divide(const double* b, const double* a, double* x) { *x = n * *b / *a; }
    const auto subject = warpcheck::tridiagonal<double>("divide").sizes(1, 1).batches(1, 1)
      .run([](const auto& a) { divide<1><<<1, 1>>>(a.rhs, a.diag, a.x); });
    )";
  for (int n = 10; n < 40; ++n) {
    source += "template __global__ void divide<" + std::to_string(n) +
              ">(const double*, const double*, double*);\n";
    source += "__global__ void plain_" + std::to_string(n) + "(int* x) { *x = 0; }\n";
  }
  write("library.cu", source);
  ASSERT_EQ(run("warpcheck check library.cu --device sim --coverage --skip-sweep --random-cases 1 "
                "--nvcc=-arch=compute_75 | grep 'never launched'"),
            0);
  EXPECT_THAT(output,
              testing::StartsWith("never launched: divide (30 instantiations, such as <10>)\n"
                                  "never launched: plain_10(int*)\n"));
  EXPECT_THAT(output, testing::EndsWith(
                          "plain_19(int*)\nnever launched: 20 more, which report.json lists\n"));
  EXPECT_EQ(report().at("coverage").at("never_launched").size(), 60);
}

TEST_F(Coverage, RecordsThatGenhtmlWouldRefuseAreSetAsideAndStillCount) {
  write("guards.cu", R"(#include <warpcheck/tridiagonal.hpp>
    __global__ void idle(double* x) { *x = 0; }
    template <bool guarded> __device__ void store(double* x, double value) {
      if (!guarded || value > 0) *x = value;
    }
    template <bool guarded> __global__ void divide(warpcheck::TridiagonalArguments<double> a) {
      store<guarded>(a.x, *a.rhs / *a.diag);
    }
    const auto subject = warpcheck::tridiagonal<double>("divide").sizes(1, 1).batches(1, 1)
      .run([](const auto& a) { (a.n == 1 ? divide<false> : divide<true>)<<<1, 1>>>(a); });)");
  ASSERT_EQ(run(R"(for shard in 1 2; do
      warpcheck check guards.cu --device sim --coverage --skip-sweep --random-cases 2 \
        --nvcc=-arch=compute_75 --shard $shard/2 --out shard-$shard || exit
    done
    warpcheck merge shard-1 shard-2)"),
            0)
      << output;
  for (const std::string out : {"shard-1", "warpcheck-out"}) {
    const std::string lcov = read(out + "/coverage.info");
    EXPECT_THAT(lcov, HasSubstr("\nFNF:2\nFNH:1\nBRF:0\nBRH:0\nDA:2,0\nDA:4,"));
    EXPECT_THAT(lcov, Not(HasSubstr("idle")));
    const std::string omitted = read(out + "/coverage.omitted");
    EXPECT_THAT(omitted, HasSubstr(lcov_line("FN", 2, "idle(double*)")));
    EXPECT_THAT(omitted, HasSubstr("\nBRDA:4,0,0,-\nBRDA:4,0,1,-\n"));
    EXPECT_EQ(report(out).at("coverage").at("branches"), 2);
    EXPECT_THAT(report(out).at("coverage").at("never_launched"),
                testing::Contains("idle(double*)"));
  }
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
