// The commands `new` and `doctor`.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using New = Workspace;

TEST_F(New, EveryOperationHasAStarterThatPasses) {
  ASSERT_EQ(run("warpcheck list | cut -f 2 | grep -v ^complex_ | sort -u"), 0);
  std::istringstream operations(output);
  int count = 0;
  for (std::string operation; operations >> operation; ++count) {
    ASSERT_EQ(run("warpcheck new " + operation), 0) << output;
    const std::string next = output.substr(output.find("now run: ") + 9);
    EXPECT_EQ(run("CUDA_VISIBLE_DEVICES= " + next), 0) << output;
    EXPECT_EQ(result().at("operation"), operation);
    EXPECT_EQ(result().at("subject"), "my_" + operation);
  }
  EXPECT_EQ(count, 17);
}

TEST_F(New, TheStarterOfAnOperationPasses) {
  EXPECT_EQ(run("warpcheck new operation && warpcheck check my_operation.cu --device sim"), 0)
      << output;
  EXPECT_EQ(result().at("operation"), "residual");
}

TEST_F(New, NothingIsReplaced) {
  write("my_spmv.cu", "mine");
  EXPECT_EQ(run("warpcheck new spmv"), 2);
  EXPECT_THAT(output, HasSubstr("my_spmv.cu exists"));
  EXPECT_EQ(read("my_spmv.cu"), "mine");
  EXPECT_EQ(run("ln -s elsewhere.cu link.cu; warpcheck new spmv link.cu"), 2);
  EXPECT_FALSE(std::filesystem::exists(folder / "elsewhere.cu"));

  EXPECT_EQ(run("warpcheck new spmv 'my tests/first.cu'"), 0);
  EXPECT_THAT(output, HasSubstr("warpcheck check 'my tests/first.cu'"));
  EXPECT_THAT(read("my tests/first.cu"), HasSubstr("warpcheck::spmv<"));
}

TEST_F(New, BadInputIsNamed) {
  EXPECT_EQ(run("warpcheck new ../starters/spmv"), 2);
  EXPECT_THAT(output, ContainsRegex("there are: .*spmv, transpose"));
  EXPECT_EQ(run("warpcheck new"), 2);
  EXPECT_THAT(output, ContainsRegex("name a starter; there are: .*spmv, transpose"));
  EXPECT_EQ(run("warpcheck new spmv kernel.cpp"), 2);
  EXPECT_THAT(output, HasSubstr("must end in .cu"));
  EXPECT_EQ(run("touch file; warpcheck new spmv file/kernel.cu"), 2);
  EXPECT_THAT(output, HasSubstr("cannot write file/kernel.cu"));
  EXPECT_EQ(run("WARPCHECK_PREFIX=absent warpcheck new spmv"), 3);
}

class Doctor : public Workspace {
 protected:
  int doctor(const std::string& environment, const std::string& flags = "") {
    return run("CUDA_VISIBLE_DEVICES= " + environment + " warpcheck doctor " + flags);
  }
};

TEST_F(Doctor, AMachineWithNoGpuIsReadyUnlessOneIsAskedFor) {
  EXPECT_EQ(doctor(""), 0) << output;
  EXPECT_THAT(output, ContainsRegex("ok +a whole check .*passes 10 cases"));
  EXPECT_THAT(output, ContainsRegex("absent +GPU"));
  EXPECT_FALSE(std::filesystem::exists(folder / "warpcheck-out"));

  EXPECT_EQ(doctor("", "--gpu"), 3);
  EXPECT_THAT(output, ContainsRegex("FAIL +GPU"));
}

TEST_F(Doctor, AMissingOrForeignNvccIsNamed) {
  EXPECT_EQ(doctor("CUDACXX=./absent"), 3);
  EXPECT_THAT(output, ContainsRegex("FAIL +nvcc +cannot start ./absent.*set CUDACXX"));
  EXPECT_THAT(output, ContainsRegex("untried +host compiler"));

  write("old", "#!/bin/sh\necho 'Cuda compilation tools, release 11.8, V11.8.89'\n");
  ASSERT_EQ(run("chmod +x old"), 0);
  EXPECT_EQ(doctor("CUDACXX=./old"), 3);
  EXPECT_THAT(output, HasSubstr("is of CUDA 11.8.89, but"));
}

TEST_F(Doctor, AMissingHostCompilerIsNamed) {
  EXPECT_EQ(doctor("NVCC_APPEND_FLAGS=-ccbin=/absent/g++"), 3);
  EXPECT_THAT(output, ContainsRegex("FAIL +host compiler.*/absent/g\\+\\+"));
  EXPECT_THAT(output, Not(ContainsRegex("FAIL +nvcc")));
}

TEST_F(Doctor, ASimulatorThatIsThereButDoesNotLoadIsNamed) {
  write("broken/lib/warpcheck/libsimulator.so", "not a library");
  write("broken/lib/warpcheck/libdriver.so", "not a library");
  EXPECT_EQ(doctor("WARPCHECK_PREFIX=broken"), 3);
  EXPECT_THAT(output, ContainsRegex("FAIL +simulator +the simulator was not preloaded"));
  EXPECT_THAT(output, ContainsRegex("FAIL +headers"));
}

TEST_F(Doctor, ADriverOlderThanTheToolkitIsNamed) {
  // With no prefix nothing else is tried, which would meet this runtime too.
  EXPECT_EQ(doctor("WARPCHECK_PREFIX=absent LD_PRELOAD=\"$TESTS/old_driver.so\"", "--gpu"), 3);
  EXPECT_THAT(
      output,
      ContainsRegex("FAIL +driver +it takes PTX up to CUDA 11.8, but nvcc writes that of 1[2-9]"));
}

TEST_F(Doctor, CusparseIsOptional) {
  EXPECT_EQ(run(R"(mkdir -p prefix/lib/warpcheck; cp -r "$TESTS"/../{include,share} prefix
    cp "$TESTS"/../lib/warpcheck/lib{simulator,driver}.so prefix/lib/warpcheck
    echo 'not a library' >prefix/lib/warpcheck/cusparse.so)"),
            0);
  EXPECT_EQ(doctor("WARPCHECK_PREFIX=prefix"), 0) << output;
  EXPECT_THAT(output, ContainsRegex("absent +cuSPARSE"));
}

}  // namespace
}  // namespace warpcheck
