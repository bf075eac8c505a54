// The tests that each folder gets.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <utility>

#include "catalogue.hpp"

namespace warpcheck::regressions {
namespace {

using Words = std::set<std::string_view>;

Words words_of(const std::vector<Kind>& kinds) {
  Words words;
  for (const Kind kind : kinds) words.insert(name_of(kind));
  return words;
}

Words words_of(const std::vector<Failure>& failures) {
  Words words;
  for (const Failure& failure : failures) {
    for (const Finding& finding : failure.findings) words.insert(name_of(finding.kind));
  }
  return words;
}

class EveryReport : public CatalogueTest {
 public:
  using Claim = void (EveryReport::*)();

  EveryReport(Regression regression, Claim claim)
      : regression_(std::move(regression)), claim_(claim) {}

  void faulty_kernel_fails_the_case() {
    EXPECT_EQ(regression_.stated_name, regression_.name);
    EXPECT_THAT(regression_.url, ::testing::StartsWith("https://"));
    use_faulty_kernel();
    const Report report = run_replay(regression_);
    for (const Device device : devices_of(report)) {
      const std::vector<Failure> failures = failures_on(device, report);
      EXPECT_EQ(failures.size(), regression_.cases) << "on " << name_of(device);
      for (const Failure& failure : failures) {
        expect_stated_reason(device, words_of({failure}));
        if (device == Device::sim) {
          EXPECT_EQ(words_of({failure}), words_of(regression_.findings));
        }
      }
    }
  }

  void sweep_finds_the_fault() {
    use_faulty_kernel();
    options.random_cases = 0;
    options.most_failures = 1;
    Report report = run_check();
    // The fault may first show in another way.
    if (!report.results.empty() && !report.results[0].shows(regression_.findings.front())) {
      options.most_failures = Options().most_failures;
      report = run_check();
    }
    for (const Device device : devices_of(report)) {
      expect_stated_reason(device, words_of(failures_on(device, report)));
    }
  }

  void shipped_kernels_pass_the_case() {
    const Report report = run_replay(regression_);
    for (const Device device : devices_of(report)) {
      int passed = 0;
      for (const Result& result : report.results) {
        if (result.device != device) continue;
        EXPECT_EQ(words_of(result.failures), Words()) << result.subject;
        EXPECT_FALSE(result.blocked) << result.subject << ": " << result.reason;
        if (result.verdict == Verdict::pass && std::cmp_equal(result.cases, regression_.cases)) {
          ++passed;
        }
      }
      if (passed == 0 && regression_.has_mended_kernel) {
        skip("no shipped subject takes the case, so the mended kernel stands in");
      } else {
        EXPECT_GT(passed, 0) << "no subject ran every case on " << name_of(device);
      }
    }
  }

  void mended_kernel_passes() {
    options.files = {module_named(regression_.name)};
    options.subjects = {regression_.name + "_mended"};
    options.random_cases = 0;
    EXPECT_EQ(run_replay(regression_).exit_status(), exit_status::passed);
    EXPECT_EQ(run_check().exit_status(), exit_status::passed);
  }

 private:
  void SetUp() override {
    if (!regression_.huge) return;
    if (!switched_on("WARPCHECK_HUGE")) GTEST_SKIP() << "it needs a GPU and WARPCHECK_HUGE=1";
    options.huge = true;
    options.devices = Devices::gpu;
  }

  void TestBody() override { (this->*claim_)(); }

  void use_faulty_kernel() {
    options.files = {module_named(regression_.name)};
    options.subjects = {regression_.name};
    if (regression_.simulator_only) options.devices = Devices::sim;
  }

  /// Where the claim must hold. With nowhere, the test is skipped.
  std::vector<Device> devices_of(const Report& report) const {
    std::vector<Device> devices;
    if (options.devices != Devices::gpu) devices.push_back(Device::sim);
    if (!report.gpu.empty()) devices.push_back(Device::gpu);
    if (devices.empty()) skip("it needs a GPU: " + report.no_gpu);
    return devices;
  }

  static void skip(const std::string& reason) { GTEST_SKIP() << reason; }

  static std::vector<Failure> failures_on(Device device, const Report& report) {
    const auto result = std::ranges::find(report.results, device, &Result::device);
    return result == report.results.end() ? std::vector<Failure>() : result->failures;
  }

  void expect_stated_reason(Device device, const Words& shown) const {
    const Kind reason = regression_.findings.front();
    // What an offset that has wrapped points at depends on the card's memory map.
    Words accepted = regression_.huge ? words_of(regression_.findings) : Words{name_of(reason)};
    // A card reports a misaligned access as an error of the launch.
    if (device == Device::gpu && reason == Kind::misaligned) {
      accepted.insert(name_of(Kind::cuda_error));
    }
    EXPECT_THAT(shown, ::testing::Contains(::testing::AnyOfArray(accepted)))
        << "on " << name_of(device);
  }

  Regression regression_;
  Claim claim_;
};

}  // namespace

void register_tests(const Regression& regression) {
  const auto add = [&](const char* name, EveryReport::Claim claim) {
    ::testing::RegisterTest(regression.name.c_str(), name, nullptr, nullptr,
                            regression.case_file.c_str(), 1,
                            [=] { return new EveryReport(regression, claim); });
  };
  add("FaultyKernelFailsTheCase", &EveryReport::faulty_kernel_fails_the_case);
  add("SweepFindsTheFault", &EveryReport::sweep_finds_the_fault);
  add("ShippedKernelsPassTheCase", &EveryReport::shipped_kernels_pass_the_case);
  if (regression.has_mended_kernel) add("MendedKernelPasses", &EveryReport::mended_kernel_passes);
}

}  // namespace warpcheck::regressions
