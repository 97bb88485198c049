// Cooperative launches. The argument is the workgroup's size, and then may be a count of them.
#include "check.h"

#include <hip/hip_cooperative_groups.h>

constexpr int kRounds = 3;

// In each round, a workgroup takes its neighbour's value, and adds one.
__global__ void pass_around(int* values) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  if (!grid.is_valid()) return;
  const int last = blockDim.x - 1;
  int value = blockIdx.x;
  for (int round = 0; round < kRounds; ++round) {
    if (threadIdx.x == last) values[blockIdx.x] = value;
    grid.sync();
    value = values[(blockIdx.x + 1) % gridDim.x] + 1;
    grid.sync();
  }
  if (threadIdx.x == 0) values[blockIdx.x] = value;
}

hipError_t Launch(int* values, int groups, int block) {
  void* arguments[] = {&values};
  return hipLaunchCooperativeKernel(reinterpret_cast<void*>(pass_around), groups, block, arguments,
                                    0, nullptr);
}

int main(int argc, char** argv) {
  const int block = std::atoi(argv[1]);
  int is_supported = 0, units = 0, per_unit = 0;
  HIP(hipDeviceGetAttribute(&is_supported, hipDeviceAttributeCooperativeLaunch, 0));
  HIP(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
  HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&per_unit, pass_around, block, 0));
  const int most = units * per_unit;
  CHECK(is_supported == 1 && per_unit > 0);

  // ROCm 6.3 allows somewhat more than its query gives.
  int* values = Allocate<int>(8 * most);
  CHECK(Launch(values, 8 * most, block) == hipErrorCooperativeLaunchTooLarge);
  (void)hipGetLastError();
  for (const int groups : {argc > 2 ? std::atoi(argv[2]) : most, 1, 5}) {
    HIP(Launch(values, groups, block));
    const std::vector<int> got = Download(values, groups);
    for (int i = 0; i < groups; ++i) CHECK(got[i] == (i + kRounds) % groups + kRounds);
  }
  std::puts("done");
}
