// Whatever a subject does, the run keeps its input and its results.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::HasSubstr;
using testing::Not;

class Unruly : public Workspace {
 protected:
  int check(const std::string& subject, const std::string& flags = "") {
    return run("warpcheck check \"$TESTS/unruly.so\" --device sim --subject '" + subject + "' " +
               flags);
  }

  void expect_caught(const std::string& subject, const std::string& expected_kinds,
                     const std::string& message, const std::string& flags = "") {
    EXPECT_EQ(check(subject, flags), 1);
    EXPECT_THAT(output, HasSubstr(message));
    EXPECT_EQ(kinds(), expected_kinds);
    EXPECT_EQ(saved_case().at("batch"), 7);
    EXPECT_EQ(run(result().at("findings").at(0).at("replay").get<std::string>() + " --device sim"),
              1);
    EXPECT_EQ(kinds(), expected_kinds);
  }
};

TEST_F(Unruly, AWrongValueComesWithItsErrorAndBound) {
  expect_caught("wrong", "wrong-value", "x[6] is 14, not 7: the error is 7 and its bound");
}

TEST_F(Unruly, ACrashIsAFinding) { expect_caught("crashes", "crash", "killed by SIGSEGV"); }

TEST_F(Unruly, LastWordsAreShown) { expect_caught("aborts", "crash", "    last words"); }

TEST_F(Unruly, ExitZeroIsNoPass) { expect_caught("exits", "crash", "exited with status 0"); }

TEST_F(Unruly, AThrowOnValidInputIsAFinding) { expect_caught("throws", "refused", "no sevens"); }

TEST_F(Unruly, AHostOverrunNamesTheArray) {
  expect_caught("overruns", "out-of-bounds crash", "host code touched rhs[15], past the end");
}

TEST_F(Unruly, AWriteToAGuardIsSeen) {
  expect_caught("underruns", "out-of-bounds", "x[-1] was written");
}

TEST_F(Unruly, AnUnreadErrorIsAFinding) {
  EXPECT_EQ(check("leaves_an_error"), 1);
  EXPECT_THAT(kinds(), HasSubstr("cuda-error"));
}

TEST_F(Unruly, HostCodeThatNeverEndsIsAHang) {
  expect_caught("waits", "hang", "had not ended after 1 s", "--time-limit 1");
}

TEST_F(Unruly, ANameStaysTextInPathsAndCommands) {
  expect_caught("../odd name; $(true)", "wrong-value",
                "warpcheck-out/failures/___odd_name____true_-1.json");
}

TEST_F(Unruly, PrintingAndReadingDisturbNothing) {
  EXPECT_EQ(check("chatty", "--random-cases 10 <<< typed"), 0);
  EXPECT_THAT(output, Not(HasSubstr("FAIL")));
  EXPECT_EQ(result().at("verdict"), "pass");
}

TEST_F(Unruly, AFailureThatNeedsAnEarlierCallIsSavedWithJustThatCall) {
  EXPECT_EQ(check("remembers", "--jobs 1"), 1);
  const nlohmann::json saved = saved_case();
  EXPECT_EQ(saved.at("batch"), 2);
  ASSERT_EQ(saved.at("then").size(), 1);
  EXPECT_EQ(saved.at("then").at(0).at("batch"), 7);
  EXPECT_EQ(run(result().at("findings").at(0).at("replay").get<std::string>() + " --device sim"),
            1);
}

TEST_F(Unruly, AFailureThatDoesNotRepeatIsStillAFailure) {
  EXPECT_EQ(run("MAILBOX=once warpcheck check \"$TESTS/unruly.so\" --device sim --subject "
                "fails_once --jobs 1"),
            1);
  EXPECT_THAT(output, HasSubstr("wrong-value (intermittent)"));
  EXPECT_EQ(result().at("findings").at(0).at("intermittent"), true);
  EXPECT_EQ(saved_case().at("batch"), 7);
}

TEST_F(Unruly, CtrlCKeepsTheResultsAndTheInputAndLeavesNoProcess) {
  const int status = run(R"sh(
    MAILBOX=pids warpcheck check "$TESTS/unruly.so" --device sim --jobs 1 --time-limit 600 \
      --subject right --subject waits &
    until [ -s pids ]; do sleep 0.05; done
    kill -INT $!
    wait $!
    status=$?
    for pid in $(cat pids); do
      for try in $(seq 200); do grep -qs '^State:.[^Z]' /proc/$pid/status || continue 2; sleep 0.05; done
      echo "left behind"
    done
    exit $status)sh");
  EXPECT_EQ(status, 130);
  EXPECT_THAT(output, Not(HasSubstr("left behind")));
  EXPECT_EQ(result(0).at("verdict"), "pass");
  EXPECT_EQ(result(1).at("verdict"), "not-run");
  EXPECT_THAT(read("warpcheck-out/interrupted/waits-1.json"), HasSubstr("\"batch\": 7"));
}

TEST_F(Unruly, TheFailureDoesNotDependOnTheNumberOfWorkers) {
  check("wrong", "--jobs 1");
  const nlohmann::json alone = result();
  check("wrong", "--jobs 5");
  EXPECT_EQ(result(), alone);
}

TEST_F(Unruly, AnEarlierFailureIsNeverOverwritten) {
  write("warpcheck-out/failures/wrong-1.json", "precious");
  EXPECT_EQ(check("wrong"), 1);
  EXPECT_EQ(read("warpcheck-out/failures/wrong-1.json"), "precious");
  EXPECT_EQ(result().at("findings").at(0).at("case_file"), "failures/wrong-2.json");
}

TEST_F(Unruly, AFailureIsPrintedAndSavedBeforeItIsShrunk) {
  run(R"sh(
    MAILBOX=once warpcheck check "$TESTS/unruly.so" --device sim --jobs 1 --time-limit 600 \
      --subject wrong_then_waits >log &
    for try in $(seq 600); do grep -qs 'its bound' log && break; sleep 0.05; done
    kill -KILL $!
    cat log warpcheck-out/failures/wrong_then_waits-seen-*.json)sh");
  EXPECT_THAT(output, HasSubstr("wrong_then_waits: found wrong-value; shrinking warpcheck-out/"));
  EXPECT_THAT(output, HasSubstr("\"batch\": 7"));
}

TEST_F(Unruly, RunsThatShareAFolderKeepEachOthersFailures) {
  EXPECT_EQ(run(R"sh(
    for k in 1 2 3 4 5 6; do
      warpcheck check "$TESTS/unruly.so" --device sim --subject wrong --jobs 1 >log$k &
    done
    wait
    ls warpcheck-out/failures
    for k in 1 2 3 4 5 6; do
      cmp "$(grep -o 'warpcheck-out/failures/wrong-[0-9]*.json' log$k)" \
        warpcheck-out/failures/wrong-1.json || exit
    done)sh"),
            0)
      << output;
  EXPECT_THAT(output, Not(HasSubstr("seen")));
}

/// Nothing can be written below a plain file, as nothing can on a full disk.
class NoRoom : public Workspace {
 protected:
  int warpcheck(const std::string& words) {
    return run("touch full; warpcheck " + words +
               " \"$TESTS/unruly.so\" --device sim --out full/out");
  }
};

TEST_F(NoRoom, AFindingReachesTheTerminalWithItsCase) {
  write("7.json", R"({"format": 1, "cases": [{"operation": "tridiagonal", "n": 1, "batch": 7,
    "lower": [0], "diag": [1], "upper": [0], "rhs": [1]}]})");
  for (const std::string command : {"check", "fuzz --time 5 --max-failures 1", "replay 7.json"}) {
    EXPECT_EQ(warpcheck(command + " --subject wrong"), 1) << output;
    EXPECT_THAT(output, HasSubstr("FAIL wrong [simulator]  wrong-value"));
    EXPECT_THAT(output, HasSubstr("no report: cannot write full/out"));
    if (command.starts_with("replay")) continue;
    EXPECT_THAT(output, HasSubstr("the case is not saved: cannot write full/out/failures"));
    EXPECT_THAT(output, HasSubstr("\"batch\": 7"));
  }
}

TEST_F(NoRoom, APassWithNoReportIsAnError) {
  EXPECT_EQ(warpcheck("check --subject right"), 2);
  EXPECT_THAT(output, HasSubstr("cannot write full/out"));
}

TEST_F(Unruly, AProgramsOwnMainRunsOnce) {
  EXPECT_EQ(run("\"$TESTS/own_main\" entered"), 0);
  EXPECT_EQ(read("entered"), "main\n");
  EXPECT_GT(result().at("cases"), 100);
}

}  // namespace
}  // namespace warpcheck
