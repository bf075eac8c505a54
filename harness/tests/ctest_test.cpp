// The tests that warpcheck_add_test makes, run by a real CTest.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class AddTest : public Workspace {
 protected:
  /// The script that warpcheck_add_test wrote for `unruly_checks`, with its folders moved here.
  int ctest(const std::string& flags) {
    const std::string here = "[==[" + folder.string();
    std::string script = read(WARPCHECK_UNRULY_SCRIPT);
    const auto first = script.find("[==[--out=");
    script.replace(first, script.find(")\n", first) - first, "--out=out " + here + "/cases]==]");
    write("CTestTestfile.cmake", script);
    return run("CUDA_VISIBLE_DEVICES= '" WARPCHECK_CTEST "' --no-tests=error " + flags);
  }

  void keep_a_failure(const std::string& flags = "") {
    ASSERT_EQ(run("\"$TESTS/unruly_checks\" check --subject wrong --device sim"), 1);
    ASSERT_EQ(run("warpcheck keep warpcheck-out/failures/wrong-1.json --name sevens " + flags), 0);
  }

  void mend() {
    run(R"(sed -i 's/"subject": "wrong"/"subject": "right"/' cases/sevens/case.json)");
  }
};

TEST_F(AddTest, AGpuTestIsSkippedWithNoGpuUnlessOneIsRequired) {
  std::filesystem::create_directory(folder / "cases");
  EXPECT_EQ(ctest("-R right"), 0);
  EXPECT_THAT(output, ContainsRegex("unruly_checks.right.sim \\.+ +Passed"));
  EXPECT_THAT(output, ContainsRegex("unruly_checks.right.gpu \\.+\\*+Skipped"));
  EXPECT_EQ(
      run("CUDA_VISIBLE_DEVICES= WARPCHECK_REQUIRE_GPU=1 '" WARPCHECK_CTEST "' -L gpu -R right"),
      8);
}

TEST_F(AddTest, AKeptCaseFailsUntilTheSubjectIsMended) {
  keep_a_failure();
  EXPECT_NE(ctest("-L regression"), 0);
  EXPECT_THAT(output, ContainsRegex("unruly_checks.sevens.wrong.sim \\.+\\*+Failed"));
  mend();
  EXPECT_EQ(ctest("-L regression"), 0);
  EXPECT_THAT(output, ContainsRegex("unruly_checks.sevens.right.sim \\.+ +Passed"));
}

TEST_F(AddTest, AKnownFailureFailsOnceItPasses) {
  keep_a_failure("--known-failure");
  EXPECT_EQ(ctest("-R sevens"), 0);
  mend();
  EXPECT_NE(ctest("-R sevens --output-on-failure"), 0);
  EXPECT_THAT(output, HasSubstr("this known failure passes now"));
}

TEST_F(AddTest, CasesWhoseNamesAreNotAsciiHaveAReportEach) {
  run(R"("$TESTS/unruly_checks" check --subject wrong --device sim
    mkdir cases
    for name in один пять; do cp warpcheck-out/failures/wrong-1.json cases/$name.json; done)");
  EXPECT_NE(ctest("-L regression -LE gpu"), 0);
  EXPECT_THAT(output, HasSubstr("2 tests failed out of 2"));
  run("grep -ho 'classname=\"[^:]*' out/*/junit.xml | sort -u | wc -l");
  EXPECT_EQ(output, "2\n");
}

TEST_F(AddTest, ACaseThatCannotRunIsAFailingTest) {
  write("cases/typo.json", "{");
  write("cases/orphan.json",
        R"({"format": 1, "cases": [{"operation": "ilu0", "row_ptr": [0], "col_ind": []}]})");
  EXPECT_NE(ctest("-L regression --output-on-failure"), 0);
  EXPECT_THAT(output, HasSubstr("2 tests failed out of 2"));
  EXPECT_THAT(output, HasSubstr("typo.json: parse error"));
  EXPECT_THAT(output, HasSubstr("is for ilu0, and no subject is"));
}

}  // namespace
}  // namespace warpcheck
