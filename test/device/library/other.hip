#include <hip/hip_runtime.h>

__global__ void clear(int* data) { data[threadIdx.x] = 0; }
