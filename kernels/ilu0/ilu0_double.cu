#include "ilu0/ilu0.cuh"
#include "ilu0/triangular.cuh"

template class warpcheck::kernels::Ilu0<double>;
template class warpcheck::kernels::Dilu<double>;
template class warpcheck::kernels::LuSgs<double>;
template class warpcheck::kernels::TriangularSolver<double>;
