// Prints the bits of 1 + 1 - 2, as one dot product.
#include <hip/hip_runtime.h>

#include <cstdio>

using Halves = _Float16 __attribute__((ext_vector_type(2)));

__global__ void Dot(Halves ones, unsigned* bits) {
  *bits = __float_as_uint(__builtin_amdgcn_fdot2(ones, ones, -2.0F, false));
}

int main() {
  unsigned* bits = nullptr;
  if (hipHostMalloc(&bits, sizeof *bits) != hipSuccess) return 1;
  Dot<<<1, 1>>>(Halves{1, 1}, bits);
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  std::printf("%x\n", *bits);
}
