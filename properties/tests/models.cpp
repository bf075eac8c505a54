// The simulator's models of cuSPARSE, held to the references as the real library is.
#include "../subjects/cusparse.hpp"

namespace warpcheck::subjects {
namespace {

const Subject subjects[] = {
    with_cusparse(spmv<double, int>("model_spmv_f64").short_sweep()),
    with_cusparse(spmv<float, std::int64_t>("model_spmv_f32").short_sweep()),
    with_cusparse(tridiagonal<double>("model_tridiagonal_f64").short_sweep()),
    transposed_with_cusparse(spmv<double, int>("model_transposed_spmv_f64").short_sweep()),
    with_cusparse(triangular_solve<double, int>("model_triangular_f64").short_sweep()),
#ifndef WARPCHECK_NO_CUSPARSE_ILU0
    with_cusparse(ilu0<float, int>("model_ilu0_f32").short_sweep()),
#endif
};

}  // namespace
}  // namespace warpcheck::subjects
