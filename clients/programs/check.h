// For the HIP programs here: a failed check prints its line and ends the process with status 9.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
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

inline bool Holds(const int* memory, size_t count, int value) {
  return Download(memory, count) == std::vector<int>(count, value);
}

// Runs the parts that the arguments name.
inline void RunParts(int argc, char** argv, const std::map<std::string, void (*)()>& parts) {
  for (int i = 1; i < argc; ++i) {
    parts.at(argv[i])();
    HIP(hipDeviceSynchronize());
  }
  std::puts("done");
}
