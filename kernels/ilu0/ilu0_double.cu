#include "ilu0/ilu0.cuh"

template class warpcheck::kernels::Ilu0<double>;
template class warpcheck::kernels::Dilu<double>;
