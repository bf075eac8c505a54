// These are checks of NVIDIA's code, so the simulator's models must not stand in for it.
#include "cusparse.hpp"

namespace warpcheck::subjects {
namespace {

const Subject subjects[] = {
    with_cusparse(spmv<double, int>("cusparse_spmv_f64").needs_gpu()),
    with_cusparse(spmv<float, std::int64_t>("cusparse_spmv_f32").needs_gpu()),
    with_cusparse(tridiagonal<double>("cusparse_tridiagonal_f64").needs_gpu()),
    with_cusparse(tridiagonal<float>("cusparse_tridiagonal_f32").needs_gpu()),
    transposed_with_cusparse(spmv<double, int>("cusparse_transposed_spmv_f64").needs_gpu()),
    with_cusparse(spmm<float, int>("cusparse_spmm_f32").needs_gpu()),
    with_cusparse(triangular_solve<double, int>("cusparse_triangular_f64").needs_gpu()),
    with_cusparse(
        triangular_solve<float, int>("cusparse_triangular_unit_f32").unit_diagonal().needs_gpu()),
    with_cusparse(spgemm<double, int>("cusparse_spgemm_f64").needs_gpu()),
    with_cusparse(spadd<float, int>("cusparse_spadd_f32").needs_gpu()),
    with_cusparse(transpose<double, int>("cusparse_transpose_f64").needs_gpu()),
#ifndef WARPCHECK_NO_CUSPARSE_ILU0
    with_cusparse(ilu0<double, int>("cusparse_ilu0_f64").needs_gpu()),
    with_cusparse(ilu0<float, int>("cusparse_ilu0_f32").needs_gpu()),
#endif
};

}  // namespace
}  // namespace warpcheck::subjects
