// What the preconditioners must give, from code that shares nothing with them.
#pragma once

#include <warpcheck/kernels/block_matrix.hpp>

namespace warpcheck::bench {

/// By cuSPARSE while it has a block ILU0, and else, far more slowly, on the host.
kernels::DeviceVector<double> ilu0_solution(const kernels::BlockMatrixView<double>& a,
                                            const kernels::DeviceVector<double>& rhs);

/// On the host.
kernels::DeviceVector<double> dilu_solution(const kernels::BlockMatrixView<double>& a,
                                            const kernels::DeviceVector<double>& rhs);

/// By two triangular solves and a product, each of which has rows of its own that verify it.
kernels::DeviceVector<double> lu_sgs_solution(const kernels::BlockMatrixView<double>& a,
                                              const kernels::DeviceVector<double>& rhs);

}  // namespace warpcheck::bench
