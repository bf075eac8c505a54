// The manual's subject, and its GoogleTest tests.

void launch_matvec(unsigned long block_rows, unsigned long n_var, const unsigned long* row_ptr,
                   const unsigned long* col_ind, const double* values, const double* x, double* y);

// clang-format off
#include <warpcheck/warpcheck.hpp>

const auto my_matvec = warpcheck::spmv<double, unsigned long>("my_matvec")
    .square_blocks()
    .run([](const auto& a) {
      launch_matvec(a.block_rows, a.n_var, a.row_ptr, a.col_ind, a.values, a.x, a.y);
    });
// clang-format on

#include <warpcheck/gtest.hpp>

TEST(Matvec, KeepsItsContract) { EXPECT_TRUE(warpcheck::passes(my_matvec)); }

TEST(Matvec, ReadsHaloPoints) {
  EXPECT_TRUE(warpcheck::passes_case(my_matvec, "cases/halo_point/case.json"));
}
