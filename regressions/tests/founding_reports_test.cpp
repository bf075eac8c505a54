// What warpcheck says about the three reports that it was built for, beyond the kind of finding.
#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>

#include "catalogue.hpp"

namespace warpcheck::regressions {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const char* su2 = "su2_2813_block_routing";
constexpr const char* opm = "opm_7342_device_pointer_as_host";
constexpr const char* cudpp = "cudpp_123_two_equations";

class FoundingReports : public CatalogueTest {
 protected:
  /// One result for each device. Throws unless each has a failure.
  std::vector<Result> replayed(const char* name) {
    options.files = {module_named(name)};
    return failed_results(run_replay(Regression(name)));
  }

  std::vector<Result> checked(const char* name) {
    options.files = {module_named(name)};
    return failed_results(run_check());
  }

 private:
  static std::vector<Result> failed_results(const Report& report) {
    const auto has_none = [](const Result& result) { return result.failures.empty(); };
    if (report.results.empty() || std::ranges::any_of(report.results, has_none)) {
      throw std::runtime_error("the faulty kernel did not fail on every device");
    }
    return report.results;
  }
};

TEST_F(FoundingReports, Su2CaseGivesTheReportedOutput) {
  for (const Result& result : replayed(su2)) {
    EXPECT_THAT(result.failures[0].description,
                AllOf(Contains(HasSubstr("expected y = [0, 14, 0, 0, 0]")),
                      Contains(HasSubstr("got y = [14, 0, 0, 0, 0]"))));
  }
}

TEST_F(FoundingReports, Su2FaultShrinksToOneProductAndIsMapped) {
  for (const Result& result : checked(su2)) {
    ASSERT_EQ(result.failures.size(), 1);
    const Failure& failure = result.failures[0];
    ASSERT_EQ(failure.findings.size(), 1);
    EXPECT_EQ(name_of(failure.findings[0].kind), "misrouted");
    EXPECT_THAT(failure.description.at(0),
                AllOf(ContainsRegex(R"(row_ptr = \[0, [0-9]+\],)"),
                      ContainsRegex(R"(\], values\[[0-9]+\] = 1, x\[[0-9]+\] = 1, all else 0$)")));
    EXPECT_THAT(result.failure_map,
                HasSubstr("1 2 4 pass; 3 fails from 4 blocks a row, 5 from 2, 6 7 8 from 1"));
  }
}

TEST_F(FoundingReports, Su2RepairByOffsetPassesTheCaseAndTheCheck) {
  options.files = {module_named("su2_2813_repaired")};
  for (const Report& report : {run_replay(Regression(su2)), run_check()}) {
    ASSERT_FALSE(report.results.empty());
    for (const Result& result : report.results) EXPECT_EQ(name_of(result.verdict), "pass");
  }
}

TEST_F(FoundingReports, Su2RepairByCusparsePassesTheCase) {
  options.subjects = {"cusparse_spmv_f*"};
  const Report report = run_replay(Regression(su2));
  if (report.gpu.empty()) GTEST_SKIP() << "it needs a GPU: " << report.no_gpu;
  ASSERT_FALSE(report.results.empty());
  for (const Result& result : report.results) EXPECT_EQ(name_of(result.verdict), "pass");
}

TEST_F(FoundingReports, OpmFindingNamesTheFirstMislabelledCopy) {
  for (const Result& result : replayed(opm)) {
    const Finding& first = result.failures[0].findings.at(0);
    EXPECT_EQ(name_of(first.kind), "memory-kind");
    EXPECT_THAT(first.message, AllOf(HasSubstr("row_ptr"), HasSubstr("device memory"),
                                     HasSubstr("cudaMemcpyHostToDevice")));
    EXPECT_TRUE(result.shows(Kind::crash));
  }
}

TEST_F(FoundingReports, CudppCaseGivesNan) {
  for (const Result& result : replayed(cudpp)) {
    EXPECT_THAT(result.failures[0].description, AllOf(Contains(HasSubstr("expected x = [1, 2]")),
                                                      Contains(HasSubstr("got x = [NaN, NaN]"))));
  }
}

TEST_F(FoundingReports, CudppFaultShrinksToOneSystemOfTwo) {
  for (const Result& result : checked(cudpp)) {
    EXPECT_THAT(result.failures[0].description.at(0), StartsWith("1 system of n = 2,"));
    EXPECT_THAT(result.failure_map, HasSubstr("fails at n = 2; passes at 3 to 512"));
  }
}

}  // namespace
}  // namespace warpcheck::regressions
