// What a kernel can learn of its GPU, against what the runtime reports.
#include "check.h"

#define FIELD(id, lowest, bits) __builtin_amdgcn_s_getreg((id) | (lowest) << 6 | ((bits) - 1) << 11)

// What ROCm 6's __smid gives. HIP 5's knows only the first 64 units of CDNA.
__device__ unsigned UnitId() {
#if defined(__GFX11__) || defined(__GFX12__)
  return 32 * FIELD(23, 18, 3) + 16 * FIELD(23, 16, 1) + FIELD(23, 10, 4);
#elif defined(__gfx942__)
  return 64 * FIELD(20, 0, 4) + __smid();
#else
  return 64 * FIELD(4, 15, 1) + __smid();
#endif
}

__global__ void find_units(unsigned* units) {
  units[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = UnitId();
}

__device__ unsigned long long WallTicks() {
#if defined(__GFX11__) || defined(__GFX12__)
  return __builtin_amdgcn_s_sendmsg_rtnl(131);
#else
  return __builtin_amdgcn_s_memrealtime();
#endif
}

__global__ void read_clocks(unsigned long long* readings) {
  readings[3 * blockIdx.x] = WallTicks();
  readings[3 * blockIdx.x + 1] = __builtin_readcyclecounter();
  readings[3 * blockIdx.x + 2] = WallTicks();
}

int main() {
  int count = 0, khz = 0;
  HIP(hipDeviceGetAttribute(&count, hipDeviceAttributeMultiprocessorCount, 0));
  HIP(hipDeviceGetAttribute(&khz, hipDeviceAttributeClockRate, 0));

  constexpr int kItems = 500 * 3 * 128;
  auto* units = Allocate<unsigned>(kItems);
  find_units<<<dim3(500, 3), 128>>>(units);
  const std::vector<unsigned> got = Download(units, kItems);
  for (int i = 0; i < kItems; ++i) CHECK(got[i] == i / 128 % count);

  // Both clocks start together, and the wall's has 100 MHz. RDNA3 shows only 20 bits of the other.
  auto* readings = Allocate<unsigned long long>(3 * 100);
  read_clocks<<<100, 1>>>(readings);
  const std::vector<unsigned long long> read = Download(readings, 3 * 100);
  for (int i = 0; i < 3 * 100; i += 3) {
    const auto cycles = [&](int at) { return read[at] * (khz / 1000) / 100; };
    CHECK((read[i + 1] - cycles(i)) % (1 << 20) <= cycles(i + 2) - cycles(i));
  }
}
