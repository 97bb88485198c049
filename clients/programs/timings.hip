// Prints the times that bench/hip_timings.py reports.
#include <hip/hip_runtime.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <numeric>
#include <string>
#include <vector>

#include "add.h"
#include "processes.h"
#include "virtual_memory.h"

extern "C" __global__ void empty() {}

extern "C" __global__ void mix(unsigned* out, unsigned rounds) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned value = id;
  for (unsigned i = 0; i < rounds; ++i) value = (value ^ value >> 15) * 0x2c1b3c6dU + i;
  out[id] = value;
}

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", what);
  std::exit(1);
}

void Call(hipError_t status) { Require(status == hipSuccess, hipGetErrorString(status)); }

template <typename Launch>
double MedianSeconds(int count, Launch launch) {
  std::vector<double> times;
  for (int i = 0; i < count; ++i) {
    const auto start = std::chrono::steady_clock::now();
    launch();
    Call(hipDeviceSynchronize());
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[count / 2];
}

void TimeLaunch() {
  std::printf("%g\n", MedianSeconds(2001, [] { empty<<<1, 1>>>(); }));
}

void TimeKernelAndIdling(unsigned groups, unsigned rounds) {
  unsigned* out = nullptr;
  unsigned last = 0;
  Call(hipMalloc(&out, groups * 1024));
  const double kernel = MedianSeconds(5, [&] { mix<<<groups, 256>>>(out, rounds); });
  Call(hipMemcpy(&last, out + groups * 256 - 1, 4, hipMemcpyDeviceToHost));
  sleep(1);
  const std::clock_t before = std::clock();
  sleep(2);
  std::printf("%g %g %u\n", kernel, (std::clock() - before) / 2.0 / CLOCKS_PER_SEC, last);
}

// Prints a line for each operation: its seconds, then those of the host's own.
void TimeCopies(size_t bytes) {
  std::vector<unsigned> source(bytes / 4), back(bytes / 4);
  std::iota(source.begin(), source.end(), 1);
  void* first = nullptr;
  void* second = nullptr;
  Call(hipMalloc(&first, bytes));
  Call(hipMalloc(&second, bytes));
  const auto print = [](auto ours, auto hosts) {
    const double host_seconds = MedianSeconds(9, hosts);
    std::printf("%g %g\n", MedianSeconds(9, [&] { Call(ours()); }), host_seconds);
  };
  std::vector<unsigned> scratch(bytes / 4);
  const auto host_copy = [&] { std::memcpy(scratch.data(), source.data(), bytes); };
  print([&] { return hipMemcpy(first, source.data(), bytes, hipMemcpyHostToDevice); }, host_copy);
  print([&] { return hipMemcpy(second, first, bytes, hipMemcpyDeviceToDevice); }, host_copy);
  print([&] { return hipMemcpy(back.data(), second, bytes, hipMemcpyDeviceToHost); }, host_copy);
  Require(back == scratch, "hipMemcpy gave wrong data");
  print([&] { return hipMemset(first, 7, bytes); }, [&] { std::memset(scratch.data(), 7, bytes); });
  Call(hipMemcpy(back.data(), first, bytes, hipMemcpyDeviceToHost));
  Require(back == scratch, "hipMemset gave wrong data");
}

// The kinds of memory that a kernel can be given, each of `bytes`.
void* Plain(size_t bytes) {
  void* memory = nullptr;
  Call(hipMalloc(&memory, bytes));
  return memory;
}

void* Virtual(size_t bytes) {
  int* memory = Reserve(bytes);
  MapMemory(memory, bytes, CreateMemory(bytes));
  return memory;
}

void* Managed(size_t bytes) {
  void* memory = nullptr;
  Call(hipMallocManaged(&memory, bytes));
  return memory;
}

// Prints a kernel's seconds on plain, virtual, managed and another process's memory.
void TimeKinds(size_t bytes) {
  if (Fork()) {
    hipIpcMemHandle_t handle;
    Call(hipIpcGetMemHandle(&handle, Plain(bytes)));
    Send(handle);
    pause();
  }
  void* shared = nullptr;
  Call(hipIpcOpenMemHandle(&shared, Receive<hipIpcMemHandle_t>(), kLazyPeerAccess));
  void* const kinds[] = {Plain(bytes), Virtual(bytes), Managed(bytes), shared};
  const int count = bytes / sizeof(int);
  std::vector<double> best(std::size(kinds), 1e9);
  for (void* memory : kinds) Call(hipMemset(memory, 0, bytes));
  for (int round = 0; round < 10; ++round) {
    for (size_t i = 0; i < best.size(); ++i) {
      best[i] = std::min(best[i],
                         MedianSeconds(3, [&] { AddTo(static_cast<int*>(kinds[i]), 1, count); }));
    }
  }
  for (size_t i = 0; i < best.size(); ++i) {
    Require(Holds(static_cast<int*>(kinds[i]), count, 30), "add gave wrong data");
    std::printf("%g\n", best[i]);
  }
  Call(hipMemUnmap(kinds[1], bytes));
}

// Beside `count` mappings, prints the seconds to make and remove one more, and those of a launch.
void TimeMappings(int count) {
  constexpr size_t kBytes = 2 << 20;
  std::vector<void*> held(count);
  for (void*& memory : held) memory = Virtual(kBytes);
  int* place = Reserve(kBytes);
  const double calls = MedianSeconds(201, [&] {
    const hipMemGenericAllocationHandle_t memory = CreateMemory(kBytes);
    MapMemory(place, kBytes, memory);
    Call(hipMemUnmap(place, kBytes));
    Call(hipMemRelease(memory));
  });
  size_t next = 0;
  const double launch =
      MedianSeconds(1001, [&] { AddTo(static_cast<int*>(held[next++ % 100]), 1, 1); });
  std::printf("%g %g\n", calls, launch);
  for (void* memory : held) Call(hipMemUnmap(memory, kBytes));
}

int main(int count, char** words) {
  const std::string part = count > 1 ? words[1] : "";
  if (part == "launch") {
    TimeLaunch();
  } else if (part == "kernel" && count == 4) {
    TimeKernelAndIdling(std::atoi(words[2]), std::atoi(words[3]));
  } else if (part == "kinds" && count == 3) {
    TimeKinds(std::atoi(words[2]));
  } else if (part == "mappings" && count == 3) {
    TimeMappings(std::atoi(words[2]));
  } else {
    Require(part == "copies" && count == 3,
            "usage: launch | kernel GROUPS ROUNDS | copies BYTES | kinds BYTES | mappings COUNT");
    TimeCopies(std::atoi(words[2]));
  }
}
