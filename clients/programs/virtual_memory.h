#pragma once

#include "check.h"

// ROCm 6 changed hipMemAllocationProp, and these programs are also built with HIP 5's headers.
struct AllocationProperties {
  hipMemAllocationType type = hipMemAllocationTypePinned;
  hipMemAllocationHandleType handle = hipMemHandleTypePosixFileDescriptor;
  hipMemLocation location = {hipMemLocationTypeDevice, 0};
  void* unused[2] = {};
};

inline hipMemGenericAllocationHandle_t CreateMemory(size_t bytes) {
  const AllocationProperties properties;
  hipMemGenericAllocationHandle_t memory = nullptr;
  HIP(hipMemCreate(&memory, bytes, reinterpret_cast<const hipMemAllocationProp*>(&properties), 0));
  return memory;
}

inline int* Reserve(size_t bytes) {
  void* address = nullptr;
  HIP(hipMemAddressReserve(&address, bytes, 0, nullptr, 0));
  return static_cast<int*>(address);
}

inline void MapMemory(int* address, size_t bytes, hipMemGenericAllocationHandle_t memory) {
  HIP(hipMemMap(address, bytes, 0, memory, 0));
  const hipMemAccessDesc access = {{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtReadWrite};
  HIP(hipMemSetAccess(address, bytes, &access, 1));
}
