// No false alarm: correct kernels pass the default check, and so does each faulty kernel's twin,
// which is that kernel with no fault put in.

#include "corpus.hpp"

namespace corpus {
namespace {

class Correct : public Corpus {
 protected:
  void expect_two_pass(const std::string& glob) const {
    warpcheck::Options options = options_for("correct_kernels", glob);
    options.strict = true;
    const warpcheck::Report report = warpcheck::check(options);
    EXPECT_EQ(report.results.size(), 2U);
    for (const warpcheck::Result& result : report.results) {
      expect_passed(result);
      EXPECT_THAT(result.warnings, testing::IsEmpty());
    }
  }
};

TEST_F(Correct, SpmvByThreadPerOutputPasses) { expect_two_pass("spmv_thread_per_output_*"); }
TEST_F(Correct, SpmvByWarpPerRowPasses) { expect_two_pass("spmv_warp_per_row_*"); }
TEST_F(Correct, SpmvBySharedAtomicsPasses) { expect_two_pass("spmv_shared_atomics_*"); }
TEST_F(Correct, ThomasPasses) { expect_two_pass("tridiagonal_thomas_*"); }
TEST_F(Correct, ParallelCyclicReductionPasses) { expect_two_pass("tridiagonal_pcr_*"); }
TEST_F(Correct, CyclicReductionPasses) { expect_two_pass("tridiagonal_cr_*"); }
TEST_F(Correct, PartialPivotingPasses) { expect_two_pass("tridiagonal_pivoting_*"); }
TEST_F(Correct, Ilu0ByLevelsPasses) { expect_two_pass("ilu0_levels_*"); }
TEST_F(Correct, Ilu0ByScalarRowsPasses) { expect_two_pass("ilu0_right_looking_*"); }
TEST_F(Correct, Ilu0ByFlagsPasses) { expect_two_pass("ilu0_flags_*"); }
TEST_F(Correct, DiluByLevelsPasses) { expect_two_pass("dilu_levels_*"); }
TEST_F(Correct, DiluByFlagsPasses) { expect_two_pass("dilu_flags_*"); }
TEST_F(Correct, JacobiByInversesPasses) { expect_two_pass("jacobi_inverted_*"); }
TEST_F(Correct, JacobiByPivotingPasses) { expect_two_pass("jacobi_pivoting_*"); }
TEST_F(Correct, InversesByFactorsPass) { expect_two_pass("jacobi_inverses_*"); }
TEST_F(Correct, HostCodePasses) { expect_two_pass("host_*"); }

TEST_F(Correct, TwinsOfTheFaultyKernelsPass) {
  const warpcheck::Report report = warpcheck::check(options_for("faulty_kernels", "*_twin"));
  EXPECT_EQ(report.results.size(), 68U);
  for (const warpcheck::Result& result : report.results) expect_passed(result);
}

}  // namespace
}  // namespace corpus
