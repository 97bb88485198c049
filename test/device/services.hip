// Several waves call on the host, for printing and for memory.
#include <hip/hip_runtime.h>

// Device `malloc` and `free`, which not every version of the headers has.
extern "C" __device__ unsigned long long __ockl_dm_alloc(unsigned long long size);
extern "C" __device__ void __ockl_dm_dealloc(unsigned long long address);

__global__ void print_and_allocate() {
  if (threadIdx.x % 64 != 0) return;
  auto* cell = reinterpret_cast<volatile int*>(__ockl_dm_alloc(sizeof(int)));
  *cell = 7;
  printf("%d\n", *cell);
  __ockl_dm_dealloc(reinterpret_cast<uintptr_t>(cell));
}

int main() {
  print_and_allocate<<<2, 128>>>();
  return hipDeviceSynchronize();
}
