// Everything that is needed to declare a subject:
//
//   const auto my_matvec = warpcheck::spmv<double, int>("my_matvec")
//       .square_blocks()
//       .run([](const auto& a) { launch_matvec(a.block_rows, a.n_var, a.row_ptr, ...); });
#pragma once

#include <warpcheck/dilu.hpp>
#include <warpcheck/ilu0.hpp>
#include <warpcheck/jacobi.hpp>
#include <warpcheck/lu_sgs.hpp>
#include <warpcheck/operation.hpp>
#include <warpcheck/sparse_results.hpp>
#include <warpcheck/spmm.hpp>
#include <warpcheck/spmv.hpp>
#include <warpcheck/triangular_solve.hpp>
#include <warpcheck/tridiagonal.hpp>
#include <warpcheck/vectors.hpp>
