#include "ilu0/ilu0.cuh"
#include "ilu0/triangular.cuh"

template class warpcheck::kernels::Ilu0<float>;
template class warpcheck::kernels::Dilu<float>;
template class warpcheck::kernels::LuSgs<float>;
template class warpcheck::kernels::TriangularSolver<float>;
