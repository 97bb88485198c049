#include <hip/hip_runtime.h>

namespace math {

__global__ void add(int* data, int amount, int count) {
  if (threadIdx.x < count) data[threadIdx.x] += amount;
}

}  // namespace math
