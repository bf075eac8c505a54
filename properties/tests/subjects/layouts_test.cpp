// The faults that need a format of their own, or a type.

#include "corpus.hpp"

namespace corpus {
namespace {

using LayoutFaults = Corpus;

TEST_F(LayoutFaults, OfEachFormatAreCaught) {
  expect_caught({
      {"coo_spare_slots", Kind::non_finite, "spare capacity, stored_as(coo)"},
      {"ell_mean_width", Kind::wrong_value, "row_ptr = [0, 1, 1], col_ind = [1], stored_as(ell)"},
      {"sliced_whole_slices", Kind::wrong_value, "row_ptr = [0, 0, 0, 0, 0, 1]"},
      {"ldu_one_triangle", Kind::wrong_value, "col_ind = [1, 0], stored_as(ldu) (arrays are shown"},
      {"csr_first_duplicate", Kind::wrong_value, "col_ind = [0, 0], duplicate entries"},
  });
}

TEST_F(LayoutFaults, OfComplexAndMixedTypesAreCaught) {
  expect_caught({
      {"complex_not_conjugated", Kind::wrong_value, "values_imag = [1]"},
      {"complex_imaginary_beta", Kind::wrong_value, "beta = 0, beta_imag = "},
      {"complex_conjugated_pivot", Kind::wrong_value, "values_imag = [1]"},
      {"complex_dotu_conjugated", Kind::wrong_value, "n = 1, unconjugated"},
      {"complex_real_norm", Kind::wrong_value, "x = [0], x_imag = [1]"},
      {"complex_imaginary_x", Kind::wrong_value, "x_imag = [1]"},
      {"complex_imaginary_pivot", Kind::non_finite, "values = [0],"},
      {"mixed_result_in_float", Kind::wrong_value, "row_ptr = [0, 1]"},
      {"mixed_x_in_float", Kind::wrong_value, "values = [1]"},
  });
}

TEST_F(LayoutFaults, TheReportNamesBothTypes) {
  EXPECT_THAT(sweep("mixed_x_in_float").contract,
              testing::IsSupersetOf({"double values, int indices", "a matrix of float"}));
}

}  // namespace
}  // namespace corpus
