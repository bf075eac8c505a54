// One program for all scenarios of the modelled libraries.
#include "blas.cuh"
#include "misuse.cuh"
#include "products.cuh"
#include "solvers.cuh"
#include "statuses.cuh"
