// Shows the driver each block that HIP takes from the HSA runtime, for --check memory.
// NOLINTBEGIN(readability-identifier-naming,bugprone-multi-level-implicit-pointer-conversion)
#include <stddef.h>
#include <stdint.h>

#include "tools/shim/shim.h"

__typeof__(&wavejit_driver_block_size) _Atomic driver_block_size;
__typeof__(&wavejit_driver_allocated) _Atomic driver_allocated;
__typeof__(&wavejit_driver_freeing) _Atomic driver_freeing;

EXPORT int hsa_amd_memory_pool_allocate(uint64_t pool, size_t size, uint32_t flags, void** block) {
  const size_t padded = driver_block_size == NULL ? size : driver_block_size(NULL, size);
  const int status = NEXT_IN_RUNTIME(hsa_amd_memory_pool_allocate)(pool, padded, flags, block);
  if (status == 0 && padded != size) driver_allocated(*block, size);
  return status;
}

EXPORT int hsa_amd_memory_pool_free(void* block) {
  __typeof__(&hsa_amd_memory_pool_free) release = NEXT_IN_RUNTIME(hsa_amd_memory_pool_free);
  if (driver_freeing == NULL || block == NULL) return release(block);
  int status = 0;
  for (void* due = driver_freeing(block); due != NULL; due = driver_freeing(NULL)) {
    const int result = release(due);
    if (due == block) status = result;
  }
  return status;
}

EXPORT int hsa_amd_ipc_memory_create(void* block, size_t size, void* handle) {
  const size_t known =
      driver_block_size == NULL || block == NULL ? size : driver_block_size(block, size);
  return NEXT_IN_RUNTIME(hsa_amd_ipc_memory_create)(block, known, handle);
}
// NOLINTEND(readability-identifier-naming,bugprone-multi-level-implicit-pointer-conversion)
