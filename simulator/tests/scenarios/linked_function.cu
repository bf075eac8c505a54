__device__ int linked_offset = 100;

__device__ int linked_read(const int* values, int index) { return values[index]; }
