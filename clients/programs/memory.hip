// Virtual memory, pools, graphs and managed memory. Each argument names a part to run.
#include "add.h"
#include "virtual_memory.h"

namespace {

constexpr int kCount = 1 << 19;
constexpr size_t kBytes = kCount * sizeof(int);

__managed__ int managed_counts[64] = {5};

__global__ void count_lanes() { managed_counts[threadIdx.x] += threadIdx.x; }

// One range grows over two allocations, and one allocation shows at two addresses.
void Virtual() {
  const hipMemGenericAllocationHandle_t low = CreateMemory(kBytes), high = CreateMemory(kBytes);
  int *range = Reserve(2 * kBytes), *alias = Reserve(kBytes);
  MapMemory(range, kBytes, low);
  MapMemory(range + kCount, kBytes, high);
  MapMemory(alias, kBytes, high);
  HIP(hipMemset(range, 0, kBytes));
  HIP(hipMemset(range + kCount, 0, kBytes));
  AddTo(range, 1, 2 * kCount);
  AddTo(alias, 2, kCount);
  CHECK(Holds(range, kCount, 1) && Holds(range + kCount, kCount, 3));
  // The same address then shows other memory, to a kernel that has run there.
  HIP(hipMemUnmap(range, kBytes));
  HIP(hipMemUnmap(alias, kBytes));
  MapMemory(alias, kBytes, low);
  AddTo(alias, 10, kCount);
  CHECK(Holds(alias, kCount, 11) && Holds(range + kCount, kCount, 3));
  HIP(hipMemUnmap(alias, kBytes));
  HIP(hipMemUnmap(range + kCount, kBytes));
  HIP(hipMemRelease(low));
  HIP(hipMemRelease(high));
  HIP(hipMemAddressFree(range, 2 * kBytes));
  HIP(hipMemAddressFree(alias, kBytes));
}

size_t FreeBytes() {
  size_t left = 0, total = 0;
  HIP(hipMemGetInfo(&left, &total));
  return left;
}

void Released() {
  constexpr size_t kLarge = 256 << 20;
  int* range = Reserve(kLarge);
  Allocate<int>(1);  // The first use of a stream takes memory.
  const size_t before = FreeBytes();
  for (int round = 0; round < 3; ++round) {
    const hipMemGenericAllocationHandle_t memory = CreateMemory(kLarge);
    MapMemory(range, kLarge, memory);
    CHECK(FreeBytes() < before - kLarge / 2);
    HIP(hipMemUnmap(range, kLarge));
    HIP(hipMemRelease(memory));
  }
  CHECK(FreeBytes() > before - kLarge / 2);
}

void AfterUnmap() {
  int* range = Reserve(kBytes);
  MapMemory(range, kBytes, CreateMemory(kBytes));
  AddTo(range, 1, 1);
  HIP(hipDeviceSynchronize());
  HIP(hipMemUnmap(range, kBytes));
  AddTo(range, 1, 1);
}

void Pools() {
  hipStream_t stream = nullptr;
  HIP(hipStreamCreate(&stream));
  hipMemPoolProps properties = {};
  properties.allocType = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, 0};
  hipMemPool_t pool = nullptr;
  HIP(hipMemPoolCreate(&pool, &properties));
  for (int round = 1; round <= 6; ++round) {
    int* data = nullptr;
    const int count = 40'000 * round;
    HIP(round % 2 == 0 ? hipMallocAsync(&data, count * sizeof(int), stream)
                       : hipMallocFromPoolAsync(&data, count * sizeof(int), pool, stream));
    HIP(hipMemsetAsync(data, 0, count * sizeof(int), stream));
    AddTo(data, round, count, stream);
    HIP(hipStreamSynchronize(stream));
    CHECK(Holds(data, count, round));
    HIP(hipFreeAsync(data, stream));
  }
  HIP(hipStreamSynchronize(stream));
  HIP(hipMemPoolTrimTo(pool, 0));
  HIP(hipMemPoolDestroy(pool));
}

void Graph() {
  hipStream_t stream = nullptr;
  HIP(hipStreamCreate(&stream));
  int *result = Allocate<int>(kCount), *inner = nullptr;
  HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  HIP(hipMallocAsync(&inner, kBytes, stream));
  HIP(hipMemcpyAsync(inner, result, kBytes, hipMemcpyDeviceToDevice, stream));
  AddTo(inner, 7, kCount, stream);
  HIP(hipMemcpyAsync(result, inner, kBytes, hipMemcpyDeviceToDevice, stream));
  HIP(hipFreeAsync(inner, stream));
  hipGraph_t graph = nullptr;
  hipGraphExec_t runnable = nullptr;
  HIP(hipStreamEndCapture(stream, &graph));
  HIP(hipGraphInstantiate(&runnable, graph, nullptr, nullptr, 0));
  for (int round = 0; round < 3; ++round) {
    HIP(hipGraphLaunch(runnable, stream));
    HIP(hipStreamSynchronize(stream));
  }
  CHECK(Holds(result, kCount, 21));
}

void Managed() {
  CHECK(managed_counts[0] == 5);
  managed_counts[9] = 100;
  count_lanes<<<1, 64>>>();
  HIP(hipDeviceSynchronize());
  CHECK(managed_counts[0] == 5 && managed_counts[9] == 109 && managed_counts[63] == 63);
  for (int round = 1; round <= 3; ++round) {
    int* data = nullptr;
    HIP(hipMallocManaged(&data, kBytes));
    std::fill_n(data, kCount, round);
    HIP(hipMemAdvise(data, kBytes / 2, hipMemAdviseSetPreferredLocation, 0));
    HIP(hipMemPrefetchAsync(data, kBytes, 0));
    AddTo(data, 4, kCount);
    HIP(hipDeviceSynchronize());
    CHECK(std::count(data, data + kCount, round + 4) == kCount);
    const auto preferred = [&](size_t bytes) {
      int place = 99;
      HIP(hipMemRangeGetAttribute(&place, sizeof place, hipMemRangeAttributePreferredLocation, data,
                                  bytes));
      return place;
    };
    CHECK(preferred(kBytes / 2) == 0 && preferred(kBytes) == hipInvalidDeviceId);
    HIP(hipFree(data));
  }
}

void AfterFree() {
  int* data = nullptr;
  HIP(hipMallocManaged(&data, kBytes));
  AddTo(data, 1, 1);
  HIP(hipFree(data));
  AddTo(data, 1, 1);
}

void UnmappedPeer() {
  int* first = Allocate<int>(kCount);
  HIP(hipSetDevice(1));
  AddTo(first, 1, 1);
}

}  // namespace

int main(int argc, char** argv) {
  RunParts(argc, argv,
           {{"virtual", Virtual},
            {"released", Released},
            {"pools", Pools},
            {"graph", Graph},
            {"managed", Managed},
            {"after_unmap", AfterUnmap},
            {"after_free", AfterFree},
            {"unmapped_peer", UnmappedPeer}});
}
