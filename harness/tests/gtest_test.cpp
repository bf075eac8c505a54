// <warpcheck/gtest.hpp>, in a GoogleTest program that holds its own subjects.

#include <warpcheck/gtest.hpp>
#include <warpcheck/tridiagonal.hpp>

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::HasSubstr;

/// Solves single equations, and is right if `factor` is 1.
Subject divider(const char* name, double factor) {
  return tridiagonal<double>(name)
      .sizes(1, 1)
      .batches(1, 1)
      .accepts(Memory::pageable)
      .run([=](const auto& a) { *a.x = factor * *a.rhs / *a.diag; });
}

const auto right = divider("right", 1);
const auto wrong = divider("wrong", 2);
const auto starred = divider("*", 1);
const auto gpu_only = tridiagonal<double>("gpu_only").needs_gpu().run([](const auto&) {});

class Assertion : public Workspace {
 protected:
  Options options() const { return {.devices = Devices::sim, .out = folder}; }

  static std::string failure_of(const testing::AssertionResult& result) {
    return result ? "it passed" : result.message();
  }
};

TEST_F(Assertion, HoldsForItsOwnSubjectAlone) {
  EXPECT_TRUE(passes(right, options()));
  EXPECT_TRUE(passes(starred, options()));
}

TEST_F(Assertion, FailsWithTheTerminalsTextAndAReplayThatRuns) {
  const std::string text = failure_of(passes(wrong, options()));
  ASSERT_THAT(text, HasSubstr("FAIL wrong [simulator]  wrong-value\n"));
  const std::size_t first = text.find("replay: ") + 8;
  const std::string line = text.substr(first, text.find('\n', first) - first);
  // The program is named as it was started, which may be from another folder.
  EXPECT_EQ(run("cd '" + std::filesystem::current_path().string() + "' && " + line + " --out '" +
                folder.string() + "'"),
            1);
  EXPECT_THAT(output, HasSubstr("FAIL wrong [simulator]  wrong-value\n"));

  const auto saved = folder / "Assertion.FailsWithTheTerminalsTextAndAReplayThatRuns" / "failures" /
                     "wrong-1.json";
  EXPECT_THAT(failure_of(passes_case(wrong, saved, options())), HasSubstr("FAIL wrong"));
  EXPECT_TRUE(passes_case(right, saved, options()));
}

TEST_F(Assertion, FailsWhenNothingRan) {
  EXPECT_THAT(failure_of(passes(gpu_only, options())), HasSubstr("not run gpu_only"));
  Options no_cases = options();
  no_cases.skip_sweep = true;
  no_cases.random_cases = 0;
  EXPECT_THAT(failure_of(passes(right, no_cases)), HasSubstr("0 passed"));
  EXPECT_THAT(failure_of(passes_case(right, "absent.json", options())), HasSubstr("absent.json"));

  write("two.json", R"({"format": 1, "cases": [{"operation": "tridiagonal", "n": 2,
    "lower": [0, 3], "diag": [8, 8], "upper": [2, 0], "rhs": [12, 19]}]})");
  EXPECT_THAT(failure_of(passes_case(right, folder / "two.json", options())),
              HasSubstr("not run right"));
}

TEST_F(Assertion, RefusesASubjectThatWorkersCannotKnow) {
  EXPECT_THAT(failure_of(passes(divider("late", 1), options())), HasSubstr("at namespace scope"));
}

TEST_F(Assertion, RunsEveryCaseInAShardOfGoogleTest) {
  const auto count = [&] {
    EXPECT_TRUE(passes(right, options()));
    return nlohmann::json::parse(read("Assertion.RunsEveryCaseInAShardOfGoogleTest/report.json"))
        .at("results")[0]["cases"];
  };
  const int whole = count();
  ::setenv("GTEST_TOTAL_SHARDS", "4", 1);
  ::setenv("GTEST_SHARD_INDEX", "1", 1);
  EXPECT_EQ(count(), whole);
  ::unsetenv("GTEST_TOTAL_SHARDS");
  ::unsetenv("GTEST_SHARD_INDEX");
}

}  // namespace
}  // namespace warpcheck
