static __global__ void write_indices(int* out) { out[threadIdx.x] = static_cast<int>(threadIdx.x); }

extern "C" void fill_from_library(int* out, int count) { write_indices<<<1, count>>>(out); }
