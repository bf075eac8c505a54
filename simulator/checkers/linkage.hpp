#pragma once

namespace warpcheck::sim {

/// Ends the process if anything that it has loaded since the last call would use CUDA behind the
/// simulator's back, and so pass unchecked.
void check_linkage();

/// The definition of a symbol in cuSPARSE, cuBLAS and their like. Null if there is none.
void* find_in_nvidia_libraries(const char* symbol);

}  // namespace warpcheck::sim
