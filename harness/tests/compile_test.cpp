// How sources are compiled: for which targets, and what becomes of nvcc.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Compile : public Workspace {
 protected:
  /// Checks a correct subject, whose file has `line` for the targets past the oldest.
  int check_with(const std::string& line, const std::string& flags = "") {
    write("divide.cu", "#if __CUDA_ARCH__ > 750\n" + line + R"(
      #endif
      #include <warpcheck/tridiagonal.hpp>
      __global__ void divide(const double* rhs, const double* diag, double* x) { *x = *rhs / *diag; }
      const auto subject = warpcheck::tridiagonal<double>("divide").sizes(1, 1).batches(1, 1)
        .run([](const auto& a) { divide<<<1, 1>>>(a.rhs, a.diag, a.x); });)");
    return run("warpcheck check divide.cu --device sim --skip-sweep --random-cases 5 " + flags);
  }
};

TEST_F(Compile, TheNewestTargetIsAddedUnlessTargetsAreNamed) {
  EXPECT_EQ(check_with("#warning for a newer card"), 0) << output;
  EXPECT_THAT(output, HasSubstr("for a newer card"));
  EXPECT_THAT(output, Not(HasSubstr("do not build")));
  EXPECT_EQ(check_with("#warning for a newer card", "--nvcc=-arch=compute_75"), 0) << output;
  EXPECT_THAT(output, Not(HasSubstr("for a newer card")));
}

TEST_F(Compile, ATargetThatDoesNotCompileIsListedAsNotRun) {
  EXPECT_EQ(check_with("#error an unknown card"), 0) << output;
  const auto listed = ContainsRegex("not run for compute_[0-9]+: .*divide.cu:2.*an unknown card");
  EXPECT_THAT(output, listed);
  EXPECT_THAT(result().at("warnings").at(0).get<std::string>(), listed);
}

TEST_F(Compile, ATestProgramListsTheTargetThatItsLibraryLacks) {
  EXPECT_EQ(run("\"$TESTS/old_cards_checks\" check --device sim"), 0) << output;
  EXPECT_THAT(output, ContainsRegex("not run for compute_[0-9]+: .*divide.cu does not compile"));
}

TEST_F(Compile, AKilledCheckTakesNvccAndItsChildrenWithIt) {
  // Both hold the pipe open, so `cat` ends once both are gone.
  write("nvcc", "#!/bin/sh\nexec >alive\nsleep 600 &\necho started\nwait\n");
  write("any.cu", "");
  EXPECT_EQ(run(R"(chmod +x nvcc; mkfifo alive
    TMPDIR=$PWD CUDACXX=./nvcc warpcheck check any.cu &
    { read -r word && kill -KILL $! && timeout 60 cat; } <alive)"),
            0)
      << output;
}

}  // namespace
}  // namespace warpcheck
