// Prints the times that bench/figures/fake_device.py reports.
#include <hip/hip_runtime.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <vector>

extern "C" __global__ void empty() {}

extern "C" __global__ void mix(unsigned* out, unsigned rounds) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned value = id;
  for (unsigned i = 0; i < rounds; ++i) value = (value ^ value >> 15) * 0x2c1b3c6dU + i;
  out[id] = value;
}

template <typename Launch>
double MedianSeconds(int count, Launch launch) {
  std::vector<double> times;
  for (int i = 0; i < count; ++i) {
    const auto start = std::chrono::steady_clock::now();
    launch();
    if (hipDeviceSynchronize() != hipSuccess) std::exit(1);
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[count / 2];
}

int main(int, char** argv) {
  const unsigned groups = std::atoi(argv[1]), rounds = std::atoi(argv[2]);
  unsigned* out = nullptr;
  unsigned last = 0;
  if (hipMalloc(&out, groups * 1024) != hipSuccess) return 1;
  const double launch = MedianSeconds(5001, [] { empty<<<1, 1>>>(); });
  const double kernel = MedianSeconds(5, [&] { mix<<<groups, 256>>>(out, rounds); });
  if (hipMemcpy(&last, out + groups * 256 - 1, 4, hipMemcpyDeviceToHost) != hipSuccess) return 1;
  sleep(1);
  const std::clock_t before = std::clock();
  sleep(2);
  std::printf("%g %g %g %u\n", launch, kernel, (std::clock() - before) / 2.0 / CLOCKS_PER_SEC,
              last);
}
