// For the HIP programs here: a failed check prints its line and ends the process with status 9.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(condition)                                  \
  do {                                                    \
    if (!(condition)) {                                   \
      std::printf("line %d: %s\n", __LINE__, #condition); \
      std::exit(9);                                       \
    }                                                     \
  } while (false)
#define HIP(call) CHECK((call) == hipSuccess)

template <typename T>
T* Allocate(size_t count) {
  T* memory = nullptr;
  HIP(hipMalloc(&memory, count * sizeof(T)));
  HIP(hipMemset(memory, 0, count * sizeof(T)));
  return memory;
}

template <typename T>
std::vector<T> Download(const T* memory, size_t count) {
  std::vector<T> copy(count);
  HIP(hipMemcpy(copy.data(), memory, count * sizeof(T), hipMemcpyDeviceToHost));
  return copy;
}
