// `warpcheck run`: its exit statuses, its last line, and what it keeps.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::HasSubstr;
using testing::Not;
using RunCommand = Workspace;

TEST_F(RunCommand, ReturnsTheProgramsStatusUnlessThereIsAFinding) {
  EXPECT_EQ(run("warpcheck run -- \"$TESTS/scale\" 8 0"), 0);
  EXPECT_THAT(output, HasSubstr("scaled"));
  EXPECT_EQ(result().at("verdict"), "pass");
  EXPECT_EQ(run("warpcheck run -- \"$TESTS/scale\" 8 42"), 42);
  EXPECT_THAT(read("warpcheck-out/junit.xml"), HasSubstr("ended with status 42"));
  EXPECT_EQ(run("warpcheck run -- sh -c '\"$TESTS/scale\" 8 0; kill -SEGV $$'"), 139);
  EXPECT_THAT(output, HasSubstr("not run to the end: it was killed by SIGSEGV"));
  EXPECT_EQ(result().at("verdict"), "not-run");
  EXPECT_EQ(run("warpcheck run -- sh -c '\"$TESTS/scale\" 9 0; true'"), 1);
  EXPECT_THAT(kinds(), HasSubstr("out-of-bounds"));
  EXPECT_THAT(result().at("findings").at(0).at("file"), HasSubstr("scale.cu"));
}

TEST_F(RunCommand, HonoursTheMemoryLimit) {
  EXPECT_EQ(run("warpcheck run --memory-limit 16 -- \"$TESTS/scale\" 8 0"), 9);
}

TEST_F(RunCommand, NeverPassesAProgramWithTheStaticRuntime) {
  EXPECT_EQ(run("warpcheck run -- \"$TESTS/scale_static\" 8 0"), 3);
  EXPECT_THAT(output, HasSubstr("-cudart shared"));
}

TEST_F(RunCommand, AProgramWithNoKernelIsChecked) {
  EXPECT_EQ(run("warpcheck run -- \"$TESTS/no_kernel\""), 0) << output;
  EXPECT_EQ(result().at("verdict"), "pass");
}

TEST_F(RunCommand, AProgramThatFailedIsNoPass) {
  EXPECT_EQ(run("warpcheck run -- \"$TESTS/scale\" 8 42"), 42);
  EXPECT_THAT(output, HasSubstr("the program failed: it exited with status 42"));
  EXPECT_THAT(output, Not(HasSubstr("no finding")));
  EXPECT_EQ(result().at("verdict"), "not-run");
  EXPECT_EQ(result().at("program_status"), 42);
}

TEST_F(RunCommand, AProgramThatNeverCallsCudaIsStatusThree) {
  for (const char* program : {"true", "false", "\"$TESTS/scale\""}) {
    EXPECT_EQ(run(std::string("warpcheck run -- ") + program), 3) << program;
    EXPECT_THAT(output, HasSubstr("not run: the program never called the CUDA runtime"));
    EXPECT_THAT(read("warpcheck-out/junit.xml"), HasSubstr(R"(errors="1")"));
  }
}

TEST_F(RunCommand, AFindingOutlastsAFolderThatCannotBeWritten) {
  write("file", "");
  EXPECT_EQ(run("warpcheck run --out file/out -- \"$TESTS/scale\" 9 0"), 1);
  EXPECT_THAT(output, HasSubstr("warpcheck: out-of-bounds"));
  EXPECT_THAT(output, HasSubstr("cannot write file/out"));
  EXPECT_EQ(run("warpcheck run --out file/out -- \"$TESTS/scale\" 8 0"), 2);
  EXPECT_THAT(output, HasSubstr("cannot write file/out"));
}

TEST_F(RunCommand, RunsThatShareAFolderKeepEachOthersFindings) {
  run(R"(for threads in 9 10; do warpcheck run -- "$TESTS/scale" $threads 0 & done; wait
    warpcheck run -- "$TESTS/scale" 8 0)");
  EXPECT_EQ(result().at("verdict"), "pass");
  std::vector<std::string> tasks;
  for (const std::string kept : {"warpcheck-out/runs/scale-1", "warpcheck-out/runs/scale-2"}) {
    EXPECT_THAT(output, HasSubstr("kept in " + kept + ".html"));
    EXPECT_THAT(read(kept + ".html"), HasSubstr("out-of-bounds"));
    const auto report = nlohmann::json::parse(read(kept + ".json"));
    EXPECT_EQ(report.at("results").at(0).at("findings").at(0).at("kind"), "out-of-bounds");
    tasks.push_back(report.at("task"));
  }
  using testing::EndsWith;
  EXPECT_THAT(tasks, testing::UnorderedElementsAre(EndsWith("scale 9 0"), EndsWith("scale 10 0")));
  EXPECT_FALSE(std::filesystem::exists(folder / "warpcheck-out/runs/scale-3.json"));
}

TEST_F(RunCommand, ADriverOlderThanThePtxIsNoFinding) {
  EXPECT_EQ(run(R"(warpcheck run -- env WARPCHECK_DEVICE=gpu \
    WARPCHECK_REAL_RUNTIME="$TESTS/old_driver.so" "$TESTS/scale" 8 0)"),
            3)
      << output;
  EXPECT_THAT(output, HasSubstr("the driver is older than the toolkit"));
  EXPECT_EQ(kinds(), "");
}

TEST_F(RunCommand, OnAGpuTheHostMayBeGivenTheAddressOfFreedMemory) {
  const std::string program = R"(warpcheck run -- env WARPCHECK_DEVICE=gpu \
    WARPCHECK_REAL_RUNTIME="$TESTS/unmapping_card.so" "$TESTS/reused_address")";
  EXPECT_EQ(run(program + " reuse"), 0) << output;
  EXPECT_EQ(run(program), 1) << output;
  EXPECT_EQ(kinds(), "use-after-free");
}

}  // namespace
}  // namespace warpcheck
