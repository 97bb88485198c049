// Memory and events that two processes share. The argument names the part to run.
#include <cstring>

#include "add.h"
#include "processes.h"
#include "virtual_memory.h"

namespace {

constexpr int kCount = 1 << 19;
constexpr size_t kBytes = kCount * sizeof(int);

// Sends one, or receives one in place of -1.
int PassDescriptor(int descriptor) {
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) char room[CMSG_SPACE(sizeof(int))] = {};
  msghdr message = {nullptr, 0, &data, 1, room, sizeof room};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof(int));
  CHECK((descriptor < 0 ? recvmsg(channel, &message, 0) : sendmsg(channel, &message, 0)) == 1);
  std::memcpy(&descriptor, CMSG_DATA(header), sizeof(int));
  return descriptor;
}

int* Offer(int value) {
  int* data = Allocate<int>(kCount);
  AddTo(data, value, kCount);
  HIP(hipDeviceSynchronize());
  hipIpcMemHandle_t handle;
  HIP(hipIpcGetMemHandle(&handle, data));
  Send(handle);
  return data;
}

int* Take() {
  void* data = nullptr;
  HIP(hipIpcOpenMemHandle(&data, Receive<hipIpcMemHandle_t>(), kLazyPeerAccess));
  return static_cast<int*>(data);
}

void Memory() {
  if (Fork()) {
    int count = 0;
    HIP(hipGetDeviceCount(&count));
    HIP(hipSetDevice(count - 1));
    int* data = Take();
    AddTo(data, 2, kCount);
    CHECK(Holds(data, kCount, 3));
    HIP(hipIpcCloseMemHandle(data));
    std::exit(0);
  }
  int* data = Offer(1);
  CHECK(StatusOfChild() == 0 && Holds(data, kCount, 3));
  HIP(hipFree(data));
}

// The parent holds its kernel back until the child has found the event unfinished.
void Event() {
  hipEvent_t event = nullptr;
  if (Fork()) {
    int* data = Take();
    HIP(hipIpcOpenEventHandle(&event, Receive<hipIpcEventHandle_t>()));
    Send();
    Receive();
    CHECK(hipEventQuery(event) == hipErrorNotReady);
    Send();
    HIP(hipStreamWaitEvent(nullptr, event, 0));
    CHECK(Holds(data, kCount, 11));
    std::exit(0);
  }
  int* data = Offer(1);
  HIP(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming));
  hipIpcEventHandle_t handle;
  HIP(hipIpcGetEventHandle(&handle, event));
  Send(handle);
  Receive();
  hipStream_t stream = nullptr;
  HIP(hipStreamCreate(&stream));
  HIP(hipLaunchHostFunc(stream, [](void*) { Receive(); }, nullptr));
  AddTo(data, 10, kCount, stream);
  HIP(hipEventRecord(event, stream));
  Send();
  CHECK(StatusOfChild() == 0);
  HIP(hipEventDestroy(event));
}

void Descriptor() {
  const bool imports = Fork();
  constexpr auto kKind = hipMemHandleTypePosixFileDescriptor;
  hipMemGenericAllocationHandle_t memory = nullptr;
  if (imports) {
    intptr_t descriptor = PassDescriptor(-1);
    // ROCm 7.1 began to take the descriptor itself, as CUDA does.
    void* given = HIP_VERSION < 70100000 ? &descriptor : reinterpret_cast<void*>(descriptor);
    HIP(hipMemImportFromShareableHandle(&memory, given, kKind));
  } else {
    memory = CreateMemory(kBytes);
  }
  int* data = Reserve(kBytes);
  MapMemory(data, kBytes, memory);
  // ROCm 6.4 crashes at exit if a mapping is left.
  const auto release = [&] {
    HIP(hipMemUnmap(data, kBytes));
    HIP(hipMemRelease(memory));
  };
  if (imports) {
    AddTo(data, 2, kCount);
    HIP(hipDeviceSynchronize());
    release();
    std::exit(0);
  }
  HIP(hipMemsetD32(data, 40, kCount));
  HIP(hipDeviceSynchronize());
  int descriptor = -1;
  HIP(hipMemExportToShareableHandle(&descriptor, memory, kKind, 0));
  PassDescriptor(descriptor);
  CHECK(StatusOfChild() == 0 && Holds(data, kCount, 42));
  release();
}

void OwnerDies() {
  if (Fork()) {
    Offer(1), Offer(5);
    pause();
  }
  int* data = Take();
  const auto late = Receive<hipIpcMemHandle_t>();
  kill(child, SIGKILL);
  CHECK(WIFSIGNALED(StatusOfChild()));
  AddTo(data, 2, kCount);
  CHECK(Holds(data, kCount, 3));
  HIP(hipIpcCloseMemHandle(data));
  void* gone = nullptr;
  CHECK(hipIpcOpenMemHandle(&gone, late, kLazyPeerAccess) != hipSuccess);
}

// What the owner frees and allocates anew does not show through the old mapping.
void OwnerFrees() {
  if (Fork()) {
    int* data = Take();
    Send();
    Receive();
    CHECK(Holds(data, kCount, 1));
    raise(SIGKILL);
  }
  int* data = Offer(1);
  Receive();
  HIP(hipFree(data));
  data = Allocate<int>(kCount);
  AddTo(data, 9, kCount);
  HIP(hipDeviceSynchronize());
  Send();
  CHECK(WIFSIGNALED(StatusOfChild()) && Holds(data, kCount, 9));
}

}  // namespace

int main(int argc, char** argv) {
  RunParts(argc, argv,
           {{"memory", Memory},
            {"event", Event},
            {"descriptor", Descriptor},
            {"owner_dies", OwnerDies},
            {"owner_frees", OwnerFrees}});
}
