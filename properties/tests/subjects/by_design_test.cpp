// Code that gives up accuracy by design, and failures that must not hide each other.

#include "corpus.hpp"

namespace corpus {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class ByDesign : public Corpus {
 protected:
  /// Silent, it has one failure, which names the call. With the call, it passes.
  void expect_allowed(const std::string& name, const std::string& call) const {
    const warpcheck::Result silent = sweep("design_" + name + "_silent", 5);
    SCOPED_TRACE(name + '\n' + text_of(silent));
    ASSERT_EQ(silent.failures.size(), 1);
    EXPECT_EQ(silent.failures[0].findings.at(0).explained_by, call);
    EXPECT_THAT(text_of(silent), HasSubstr("if that is by design, say ." + call));
    expect_passed(
        warpcheck::check(options_for("faulty_kernels", "design_" + name + "_said")).results.at(0));
  }

  void expect_storage_allowed(const std::string& type, const std::string& call) const {
    for (const char* operation : {"_spmv", "_ilu0"}) expect_allowed(type + operation, call);
  }
};

TEST_F(ByDesign, HouseholdersMethodIsNormwise) {
  expect_allowed("householder_ilu0", "normwise()");
  expect_allowed("householder_tridiagonal", "normwise()");
}

TEST_F(ByDesign, AFloorOnPivotsLimitsMagnitudes) {
  expect_allowed("floor_ilu0", "magnitudes(lo, hi)");
}
TEST_F(ByDesign, BlocksMayBeStoredInFloat) {
  expect_storage_allowed("float", "rounds_to<float>()");
}
TEST_F(ByDesign, BlocksMayBeStoredInHalf) { expect_storage_allowed("half", "rounds_to<__half>()"); }
TEST_F(ByDesign, BlocksMayBeStoredInBfloat16) {
  expect_allowed("bfloat16_spmv", "rounds_to<__nv_bfloat16>()");
  // ILU0's bounds have a margin of eight, which is all that lies between the two types.
  expect_allowed("bfloat16_ilu0", "rounds_to<__half>()");
  expect_passed(warpcheck::check(options_for("faulty_kernels", "design_bfloat16_as_half_ilu0"))
                    .results.at(0));
}
TEST_F(ByDesign, BlocksMayBeQuantized) {
  expect_allowed("8_bits_spmv", "rounds_to(step)");
  // The same margin covers 8 bits, and the narrowest call that passes is the one that is named.
  expect_allowed("8_bits_ilu0", "rounds_to<__half>()");
  expect_passed(
      warpcheck::check(options_for("faulty_kernels", "design_8_bits_as_half_ilu0")).results.at(0));
}

TEST_F(ByDesign, ASubjectIsHeldToTheTypeThatItNames) {
  expect_caught({{"design_half_said_to_be_float", Kind::wrong_value, "say .rounds_to<__half>()"}});
}

TEST_F(ByDesign, ARealFaultIsOfferedNoExcuse) {
  for (const char* subject :
       {"spmv_transposed", "ilu0_triangles", "ilu0_fill", "dilu_no_recurrence"})
    EXPECT_EQ(sweep(subject).failures.at(0).findings.at(0).explained_by, "") << subject;
}

using DistinctFailures = Corpus;

TEST_F(DistinctFailures, AFloorHidesNoFault) {
  const warpcheck::Result result = sweep("design_floor_and_fault", 5);
  ASSERT_EQ(result.failures.size(), 2) << text_of(result);
  EXPECT_EQ(result.failures[0].findings.at(0).explained_by, "magnitudes(lo, hi)");
  EXPECT_EQ(result.failures[1].findings.at(0).explained_by, "");
  EXPECT_THAT(result.failures[1].description.at(0), StartsWith("6x6 blocks, row_ptr = [0, 1],"));
}

TEST_F(DistinctFailures, RoundingHidesNoStrayWrite) {
  const warpcheck::Result result = sweep("design_float_and_underrun", 5);
  ASSERT_EQ(result.failures.size(), 2) << text_of(result);
  EXPECT_EQ(result.failures[0].findings.at(0).explained_by, "rounds_to<float>()");
  EXPECT_THAT(result.failures[1].findings.at(0).message,
              HasSubstr("y[-1] was written, but y has 31"));
}

TEST_F(DistinctFailures, TwoWrongValuesThatNeedDifferentOptionsAreBothReported) {
  const warpcheck::Result result = sweep("design_two_wrong_values", 5);
  EXPECT_EQ(result.failures.size(), 2) << text_of(result);
  EXPECT_THAT(text_of(result), testing::AllOf(HasSubstr("column-major"), HasSubstr("beta = ")));
}

TEST_F(DistinctFailures, OneFaultIsReportedOnceWithTheSmallestBlocksThatShowIt) {
  const warpcheck::Result result = sweep("blocks_no_inverse_past_3", 5);
  ASSERT_EQ(result.failures.size(), 1) << text_of(result);
  EXPECT_THAT(result.failures[0].description.at(0), StartsWith("4x4 blocks, row_ptr = [0, 2, 4],"));
}

TEST_F(DistinctFailures, TheReportSaysWhenTheLimitEndedTheSweep) {
  const warpcheck::Result result = sweep("design_floor_and_fault", 1);
  EXPECT_EQ(result.failures.size(), 1);
  EXPECT_THAT(result.notes, testing::ElementsAre(HasSubstr("as --max-failures was reached")));
}

}  // namespace
}  // namespace corpus
