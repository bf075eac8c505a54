// What is said of a fault once it is caught, and what is saved.

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "corpus.hpp"

namespace corpus {
namespace {

using Diagnosis = Corpus;

TEST_F(Diagnosis, SaysWhatBecameOfOneProduct) {
  expect_caught({
      {"spmv_one_large_square", Kind::wrong_value,
       "values[12] (block 0, row 0, column 12) * x[12] was dropped"},
      {"spmv_one_shape_and_length", Kind::wrong_value,
       "values[146] (block 4, row 0, column 2) * x[26] was doubled in y[0]"},
      {"spmv_tiny_values", Kind::wrong_value, "* x[0] was dropped with these numbers"},
      {"spmv_halo", Kind::wrong_value, "was multiplied by x[0], not x[1]"},
      {"spmv_transposed", Kind::misrouted,
       "values[1] (block 0, row 0, column 1) met x[0], not x[1], and went to y[1], not y[0]"},
  });
}

TEST_F(Diagnosis, NamesALaunchThatFailedAndWhy) {
  const warpcheck::Finding finding = sweep("spmv_no_rows").failures.at(0).findings.at(0);
  EXPECT_THAT(finding.message,
              testing::ContainsRegex("kernel .*multiply.* \\(the grid is 0 x 1 x 1\\)"));
}

TEST_F(Diagnosis, SaysWhoseArrayWasFreed) {
  expect_caught({{"handover_frees_x", Kind::cuda_error, "which is its caller's to release"}});
}

TEST_F(Diagnosis, SaysWhenTheCaseFailsWhereTheMapPasses) {
  EXPECT_EQ(sweep("spmv_two_faults").failure_map,
            "block sizes: 2 fails in a larger matrix\n"
            "in other cases, it fails at 1x1 too");
}

TEST_F(Diagnosis, MapsASequenceByTheCallThatFailed) {
  // Scalars commute, so the calls with 1x1 blocks are right.
  EXPECT_EQ(sweep("ilu0_order_of_blocks").failure_map, "block sizes: 1 passes; 2 fails");
}

TEST_F(Diagnosis, GivesTheLineThatMadeTheFirstNan) {
  const warpcheck::Finding finding = sweep("tridiagonal_decoupled").failures.at(0).findings.at(0);
  EXPECT_THAT(finding.file, testing::EndsWith("faulty/tridiagonal.cu"));

  std::ifstream source(WARPCHECK_SUBJECTS_SOURCE "/faulty/tridiagonal.cu");
  std::string line;
  for (int number = 0; number < finding.line; ++number) std::getline(source, line);
  EXPECT_THAT(line, testing::HasSubstr("upper / (pivot * upper)"));
}

// One product near 1 is rounded to float, and may be off by gamma(3) in double.
TEST_F(Diagnosis, GivesARoundingErrorAndItsBound) {
  const std::string text = text_of(sweep("spmv_real_data"));
  const auto number_after = [&](const std::string& words) {
    return std::stod(text.substr(text.find(words)).substr(words.size()));
  };
  const double expected = number_after("expected y = [");
  const double error = std::abs(static_cast<float>(expected) - expected);
  const double bound = 3 * 0x1p-53 * std::abs(expected);
  EXPECT_NEAR(number_after("the error is "), error, error / 100);
  EXPECT_NEAR(number_after("its bound "), bound, bound / 100);
}

TEST_F(Diagnosis, SavesTheShortestSequenceThatShowsAFault) {
  for (const auto& [subject, calls] : {std::pair{"handover_workspace_of_first_call", 2U},
                                       {"handover_cached_col_ind", 2U},
                                       {"ilu0_second_apply", 2U},
                                       {"ilu0_second_update", 3U}}) {
    SCOPED_TRACE(subject);
    const std::string file = case_file(sweep(subject));
    const auto replay = [&](const char* on) {
      return warpcheck::replay(file, options_for("faulty_kernels", on)).exit_status();
    };
    EXPECT_EQ(replay(subject), warpcheck::exit_status::finding);
    EXPECT_EQ(replay(*subject == 'i' ? "ilu0_twin" : "spmv_twin"), warpcheck::exit_status::passed);
    const auto saved = nlohmann::json::parse(std::ifstream(file)).at("cases");
    EXPECT_EQ(saved.size(), 1U);
    EXPECT_EQ(1 + saved.at(0).at("then").size(), calls);
  }
}

}  // namespace
}  // namespace corpus
