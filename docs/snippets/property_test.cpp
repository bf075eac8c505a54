// clang-format off
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include <warpcheck/generators.hpp>

RC_GTEST_PROP(Matrix, HasABlockInEachRow, ()) {
  const auto a = *warpcheck::gen::matrix<double>({.largest_block = 4, .dominant = true});
  const auto x = *warpcheck::gen::vector<double>(long{a.block_cols} * a.n_eqn);
  RC_ASSERT(std::adjacent_find(a.row_ptr.begin(), a.row_ptr.end()) == a.row_ptr.end());
  RC_ASSERT(x.size() == (a.row_ptr.size() - 1) * a.n_var);
}
