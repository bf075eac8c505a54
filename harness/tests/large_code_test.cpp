// Findings that one can live with in a large code: folded, short, and suppressed on request.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::HasSubstr;
using testing::Not;

class LargeCode : public Workspace {
 protected:
  int work(const std::string& pieces, const std::string& flags = "") {
    return run("warpcheck run " + flags + R"( -- "$TESTS/large_code" )" + pieces);
  }

  int work_with(const std::string& suppressions, const std::string& pieces) {
    write("known.supp", suppressions);
    return work(pieces, "--suppressions known.supp");
  }

  const std::string counting_line =
      "large_code.cu:" +
      std::to_string(line_marked(WARPCHECK_TESTS_SOURCE "/programs/large_code.cu", "// counts"));
};

TEST_F(LargeCode, OneFaultInManyKernelsIsOneFinding) {
  EXPECT_EQ(work("sums"), 1);
  EXPECT_EQ(kinds(), "data-race");
  EXPECT_EQ(result().at("findings").at(0).at("repeats"), 2);
  EXPECT_THAT(output, HasSubstr("came 2 times more"));
}

TEST_F(LargeCode, LongTemplateNamesAreCutInTextAndWholeInTheirField) {
  work("sums");
  EXPECT_THAT(output, HasSubstr("in kernel app::sum<"));
  EXPECT_THAT(output, Not(HasSubstr("float, double")));
  EXPECT_THAT(result().at("findings").at(0).at("kernel"), HasSubstr("float, double"));
}

TEST_F(LargeCode, ThePrintedEntrySuppressesItsFindingAndNoOther) {
  EXPECT_EQ(work("sums memset"), 1);
  const nlohmann::json findings = result().at("findings");
  ASSERT_EQ(findings.size(), 2U);
  const std::string race = findings[0].at("suppression"), overrun = findings[1].at("suppression");
  EXPECT_EQ(race, "data-race:^" + counting_line + " & ^" + counting_line);
  EXPECT_THAT(output, HasSubstr("to suppress it: " + race));

  EXPECT_EQ(work_with(race, "sums memset"), 1);
  EXPECT_EQ(kinds(), "out-of-bounds");
  EXPECT_EQ(work_with(race + "\n" + overrun, "sums memset"), 0) << output;
  EXPECT_THAT(output, HasSubstr("suppressed 3: " + race));
  EXPECT_EQ(result().at("suppressed"), nlohmann::json({{race, 3}, {overrun, 1}}));
}

TEST_F(LargeCode, AnEntryNamesAFunctionAFileOrALine) {
  for (const std::string entry : {"data-race:count", "data-race:app::sum", "*:programs/large_*.cu",
                                  "data-race:^count < sum", "data-race:count & sum"}) {
    EXPECT_EQ(work_with(entry, "sums"), 0) << entry << "\n" << output;
  }
  for (const std::string entry :
       {"bad-sync:count", "data-race:ount", "data-race:^sum", "data-race:code.cu",
        "data-race:large_code.cu:1", "data-race:sum < count", "data-race:count & fill_map"}) {
    EXPECT_EQ(work_with(entry, "sums"), 1) << entry << "\n" << output;
  }
}

TEST_F(LargeCode, AFileFromAWindowsEditorReadsTheSame) {
  EXPECT_EQ(work_with("\xEF\xBB\xBF# Known\r\n\r\n  data-race: count \r\n", "sums"), 0) << output;
}

TEST_F(LargeCode, ABadFileIsRefusedWithItsLine) {
  EXPECT_EQ(work_with("# Known\nrace:count", "sums"), 2);
  EXPECT_THAT(output, HasSubstr("known.supp:2: \"race\" is no kind of finding"));
  EXPECT_EQ(work_with("data-race:", "sums"), 2);
  EXPECT_THAT(output, HasSubstr("a place is empty"));
  EXPECT_EQ(work("sums", "--suppressions absent.supp"), 2);
  EXPECT_THAT(output, HasSubstr("absent.supp"));
}

TEST_F(LargeCode, TheEntriesForKokkosNeedBothSidesToBeItsOwn) {
  EXPECT_EQ(work("map"), 0) << output;
  EXPECT_THAT(output, HasSubstr("data-race:^Kokkos::UnorderedMap::insert"));
  EXPECT_EQ(work("map", "--no-default-suppressions"), 1);
  EXPECT_EQ(work("peek"), 1) << output;
}

TEST_F(LargeCode, ARunThatWasCutShortSaysSo) {
  EXPECT_EQ(work("trap sums"), 1);
  EXPECT_EQ(kinds(), "cuda-error");
  EXPECT_THAT(output, HasSubstr("1 finding; not run to the end"));
  EXPECT_EQ(work_with("cuda-error:stop", "trap sums"), 0);
  EXPECT_THAT(output, HasSubstr("no finding; not run to the end"));
}

TEST_F(LargeCode, ChildProcessesAreFollowedAndNamed) {
  write("suite.sh", R"(cd "$TESTS"; ./scale 8 0; ./large_code sums; ./large_code sums; true)");
  EXPECT_EQ(run("warpcheck run -- sh suite.sh"), 1);
  EXPECT_THAT(output, HasSubstr("./large_code sums"));
  EXPECT_EQ(kinds(), "data-race");
  EXPECT_EQ(result().at("findings").at(0).at("repeats"), 5);
}

TEST_F(LargeCode, AChildThatOutlivesItsParentIsWaitedFor) {
  write("suite.sh",
        R"(mkfifo started; "$TESTS/large_code" outlive sums >started & read _ <started)");
  EXPECT_EQ(run("warpcheck run -- sh suite.sh"), 1) << output;
  EXPECT_EQ(kinds(), "data-race");
}

TEST_F(LargeCode, ACheckCanBeOneTestOfASuite) {
  EXPECT_EQ(run(R"(warpcheck run --out suite -- sh -c '"$TESTS/scale" 8 0 &&
    warpcheck check "$TESTS/reported.so" --subject right --device sim')"),
            0)
      << output;
  EXPECT_EQ(result().at("verdict"), "pass");
}

}  // namespace
}  // namespace warpcheck
