// Subjects that call cuSPARSE. The tests look for the comments at the ends of lines.
#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include <warpcheck/warpcheck.hpp>

namespace {

void multiply(const warpcheck::SpmvArguments<double, int>& a, const double* one) {
  const double zero = 0;
  cusparseHandle_t handle = nullptr;
  cusparseMatDescr_t general = nullptr;
  cusparseCreate(&handle);
  cusparseCreateMatDescr(&general);
  cusparseDbsrmv(  // multiplies
      handle, CUSPARSE_DIRECTION_ROW, CUSPARSE_OPERATION_NON_TRANSPOSE, a.block_rows, a.block_cols,
      a.blocks, one, general, a.values, a.row_ptr, a.col_ind, a.n_var, a.x, &zero, a.y);
  cusparseDestroyMatDescr(general);
  cusparseDestroy(handle);
}

auto small(const char* name) {
  return warpcheck::spmv<double, int>(name)
      .square_blocks()
      .block_sizes(2, 3)
      .sizes(1, 4)
      .row_lengths(1, 4);
}

const auto right = small("right").run([](const auto& a) {
  const double one = 1;
  multiply(a, &one);
});

const auto alpha_on_the_device =
    small("alpha_on_the_device").run([](const auto& a) { multiply(a, a.x); });

}  // namespace
