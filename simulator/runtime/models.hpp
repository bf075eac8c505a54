// The simulator's side of the models in libraries/.
#pragma once

namespace warpcheck::sim {

/// The model of a routine of cuSPARSE or cuBLAS. Ends the process if there is none.
void* model_of(const char* routine);

}  // namespace warpcheck::sim
