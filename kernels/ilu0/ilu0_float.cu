#include "ilu0/ilu0.cuh"

template class warpcheck::kernels::Ilu0<float>;
template class warpcheck::kernels::Dilu<float>;
