// Prints the times that bench/figures/fake_device.py reports.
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

int main(int count, char** words) {
  const std::string part = count > 1 ? words[1] : "";
  if (part == "launch") {
    TimeLaunch();
  } else if (part == "kernel" && count == 4) {
    TimeKernelAndIdling(std::atoi(words[2]), std::atoi(words[3]));
  } else {
    Require(part == "copies" && count == 3, "usage: launch | kernel GROUPS ROUNDS | copies BYTES");
    TimeCopies(std::atoi(words[2]));
  }
}
