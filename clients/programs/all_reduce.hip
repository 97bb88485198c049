// RCCL's all-reduce over two GPUs, in one process or in two.
#include <rccl/rccl.h>

#include <numeric>

#include "processes.h"

#define RCCL(call) CHECK((call) == ncclSuccess)

namespace {

// RCCL takes another protocol for each.
constexpr int kCounts[] = {3, 20'000, 600'000};

int* Contribution(int rank, int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 1000 * rank);
  HIP(hipSetDevice(rank));
  int* data = Allocate<int>(count);
  HIP(hipMemcpy(data, values.data(), count * sizeof(int), hipMemcpyHostToDevice));
  return data;
}

void CheckSum(int rank, const int* data, int count) {
  HIP(hipSetDevice(rank));
  const std::vector<int> sums = Download(data, count);
  for (int i = 0; i < count; ++i) CHECK(sums[i] == 2 * i + 1000);
}

void OneProcess() {
  ncclComm_t ranks[2];
  RCCL(ncclCommInitAll(ranks, 2, nullptr));
  for (const int count : kCounts) {
    int* data[] = {Contribution(0, count), Contribution(1, count)};
    RCCL(ncclGroupStart());
    for (const int rank : {0, 1})
      RCCL(ncclAllReduce(data[rank], data[rank], count, ncclInt, ncclSum, ranks[rank], nullptr));
    RCCL(ncclGroupEnd());
    for (const int rank : {0, 1}) CheckSum(rank, data[rank], count);
  }
  for (const ncclComm_t rank : ranks) RCCL(ncclCommDestroy(rank));
}

void TwoProcesses() {
  const int rank = Fork();
  ncclUniqueId id;
  if (rank == 0) {
    RCCL(ncclGetUniqueId(&id));
    Send(id);
  } else {
    id = Receive<ncclUniqueId>();
  }
  HIP(hipSetDevice(rank));
  ncclComm_t own = nullptr;
  RCCL(ncclCommInitRank(&own, 2, id, rank));
  for (const int count : kCounts) {
    int* data = Contribution(rank, count);
    RCCL(ncclAllReduce(data, data, count, ncclInt, ncclSum, own, nullptr));
    CheckSum(rank, data, count);
  }
  RCCL(ncclCommDestroy(own));
  if (rank == 1) std::exit(0);
  CHECK(StatusOfChild() == 0);
}

}  // namespace

int main(int argc, char** argv) {
  RunParts(argc, argv, {{"one_process", OneProcess}, {"two_processes", TwoProcesses}});
}
