// The program that the docs' commands run.
#include <hip/hip_runtime.h>

__global__ void follow(unsigned first, unsigned* sums) { sums[threadIdx.x] = first + threadIdx.x; }

int main() {
  unsigned* sums = nullptr;
  unsigned last = 0;
  if (hipMalloc(&sums, 64 * sizeof last) != hipSuccess) return 1;
  follow<<<1, 64>>>(1, sums);
  return hipMemcpy(&last, sums + 63, sizeof last, hipMemcpyDeviceToHost) != hipSuccess ||
         last != 64;
}
