// Each argument names a part to run. A part checks its own results.
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>
#include <csetjmp>
#include <csignal>
#include <fstream>
#include <functional>
#include <numeric>
#include <thread>

#include "add.h"

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int factor;

__global__ void scale_table() { table[threadIdx.x] *= factor; }

__global__ void reverse(int* data) {
  extern __shared__ int shared[];
  shared[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = shared[blockDim.x - 1 - threadIdx.x];
}

__global__ void private_array(int* data, int step) {
  int values[300];
  for (int i = 0; i < 300; ++i) values[i * step % 300] = i + threadIdx.x;
  data[threadIdx.x] = values[threadIdx.x * step % 300];
}

__global__ void sum_ids(unsigned long long* total, float* count) {
  int sum = blockIdx.x * blockDim.x + threadIdx.x;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor(sum, distance, 32);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
  atomicAdd(count, 1.0F);
}

__global__ void wait_for(int* flag) {
  while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) == 0) {
  }
}
__global__ void release(int* flag) { __atomic_store_n(flag, 1, __ATOMIC_RELEASE); }
__global__ void racy(int* data) { *data = blockIdx.x; }
__global__ void greet() { printf("lane %d says %s %.1f\n", int(threadIdx.x), "hello", 2.5); }
__global__ void insist(int value) { assert(value == 1); }
__global__ void undecodable() { asm volatile(".long 0xffffffff"); }

void Copies() {
  for (const int count : {5, 100'000, 3'000'000}) {
    std::vector<int> host(count);
    std::iota(host.begin(), host.end(), 0);
    int* first = Allocate<int>(count);
    int* second = Allocate<int>(count);
    HIP(hipMemcpy(first, host.data(), count * sizeof(int), hipMemcpyHostToDevice));
    AddTo(first, 7, count);
    HIP(hipMemcpy(second, first, count * sizeof(int), hipMemcpyDeviceToDevice));
    HIP(hipMemset(second + 1, 0x11, 2 * sizeof(int)));
    for (int& value : host) value += 7;
    host[1] = host[2] = 0x11111111;
    CHECK(Download(second, count) == host);
    HIP(hipFree(first));
    HIP(hipFree(second));
  }
  int* pinned = nullptr;
  HIP(hipHostMalloc(&pinned, 64 * 10 * sizeof(int)));
  std::iota(pinned, pinned + 640, 0);
  int* rows = Allocate<int>(32 * 10);
  HIP(hipMemcpy2D(rows, 128, pinned + 3, 256, 20 * sizeof(int), 10, hipMemcpyHostToDevice));
  const std::vector<int> got = Download(rows, 320);
  for (int i = 0; i < 320; ++i) CHECK(got[i] == (i % 32 < 20 ? i / 32 * 64 + i % 32 + 3 : 0));
}

void HostMemory() {
  int* pinned = nullptr;
  HIP(hipHostMalloc(&pinned, 4096));
  int* managed = nullptr;
  HIP(hipMallocManaged(&managed, 4096));
  std::vector<int> own(5000, 1);
  int* registered = nullptr;
  HIP(hipHostRegister(&own[3], 4000 * sizeof(int), hipHostRegisterMapped));
  HIP(hipHostGetDevicePointer(reinterpret_cast<void**>(&registered), &own[3], 0));
  pinned[9] = managed[9] = 1;
  AddTo(pinned, 2, 10);
  AddTo(managed, 3, 10);
  AddTo(registered, 4, 4000);
  HIP(hipDeviceSynchronize());
  HIP(hipHostUnregister(&own[3]));
  CHECK(pinned[9] == 3 && managed[9] == 4);
  CHECK(own[2] == 1 && own[3] == 5 && own[4002] == 5 && own[4003] == 1);
}

void Kernels() {
  const int ten = 10;
  int scaled[4];
  HIP(hipMemcpyToSymbol(HIP_SYMBOL(factor), &ten, sizeof ten));
  scale_table<<<1, 4>>>();
  HIP(hipMemcpyFromSymbol(scaled, HIP_SYMBOL(table), sizeof scaled));
  CHECK(scaled[0] == 10 && scaled[3] == 40);

  int* data = Allocate<int>(200);
  private_array<<<1, 200>>>(data, 7);
  reverse<<<1, 200, 200 * sizeof(int)>>>(data);
  const std::vector<int> got = Download(data, 200);
  for (int i = 0; i < 200; ++i) CHECK(got[i] == 2 * (199 - i));

  auto* total = Allocate<unsigned long long>(1);
  auto* count = Allocate<float>(1);
  sum_ids<<<10, 128>>>(total, count);
  CHECK(Download(total, 1)[0] == 1280 * 1279 / 2 && Download(count, 1)[0] == 1280);
}

void Streams() {
  hipStream_t first, second;
  hipEvent_t start, done;
  HIP(hipStreamCreateWithFlags(&first, hipStreamNonBlocking));
  HIP(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
  HIP(hipEventCreate(&start));
  HIP(hipEventCreate(&done));
  int* data = Allocate<int>(100'000);
  HIP(hipDeviceSynchronize());
  HIP(hipEventRecord(start, first));
  for (int i = 0; i < 20; ++i) AddTo(data, 1, 100'000, first);
  HIP(hipEventRecord(done, first));
  HIP(hipStreamWaitEvent(second, done, 0));
  AddTo(data, 100, 100'000, second);
  HIP(hipStreamSynchronize(second));
  CHECK(Download(data, 100'000) == std::vector<int>(100'000, 120));
  float milliseconds = 0;
  HIP(hipEventElapsedTime(&milliseconds, start, done));
  CHECK(milliseconds > 0 && milliseconds < 60'000);

  // Only a later kernel, in another queue, lets the first one end.
  int* flag = Allocate<int>(1);
  HIP(hipDeviceSynchronize());
  wait_for<<<1, 1, 0, first>>>(flag);
  release<<<1, 1, 0, second>>>(flag);
  HIP(hipDeviceSynchronize());
}

void OutOfMemory() {
  size_t free = 0, total = 0;
  HIP(hipMemGetInfo(&free, &total));
  void* memory = nullptr;
  CHECK(free > 0 && hipMalloc(&memory, total + (1 << 30)) == hipErrorOutOfMemory);
  std::vector<void*> blocks;
  while (hipMalloc(&memory, 1 << 30) == hipSuccess) blocks.push_back(memory);
  CHECK(hipGetLastError() == hipErrorOutOfMemory && blocks.size() <= total >> 30);
  for (void* block : blocks) HIP(hipFree(block));
  HIP(hipMalloc(&memory, 1 << 20));
}

// As a framework's pool does.
void Reserve() {
  size_t free = 0, total = 0;
  HIP(hipMemGetInfo(&free, &total));
  void* memory = nullptr;
  HIP(hipMalloc(&memory, free / 10 * 9));
}

// As rocFFT does, it gives up the image before the launch.
void DiscardedModule() {
  std::ifstream file(getenv("MODULE"), std::ios::binary);
  std::vector<char> image(std::istreambuf_iterator<char>(file), {});
  hipModule_t module = nullptr;
  hipFunction_t function = nullptr;
  HIP(hipModuleLoadData(&module, image.data()));
  HIP(hipModuleGetFunction(&function, module, "clash"));
  std::fill(image.begin(), image.end(), 0);
  int* out = Allocate<int>(1);
  void* arguments[] = {&out};
  HIP(hipModuleLaunchKernel(function, 2, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  HIP(hipDeviceSynchronize());
}

void Peers() {
  int count = 0, can = 0;
  HIP(hipGetDeviceCount(&count));
  HIP(hipDeviceCanAccessPeer(&can, 1, 0));
  CHECK(count == 2 && can == 1);
  int* first = Allocate<int>(50'000);
  AddTo(first, 1, 50'000);
  HIP(hipDeviceSynchronize());
  HIP(hipSetDevice(1));
  HIP(hipDeviceEnablePeerAccess(0, 0));
  int* second = Allocate<int>(50'000);
  AddTo(first, 2, 50'000);
  HIP(hipDeviceSynchronize());
  HIP(hipMemcpyPeer(second, 1, first, 0, 50'000 * sizeof(int)));
  CHECK(Download(second, 50'000) == std::vector<int>(50'000, 3));
}

void Fork() {
  const pid_t child = fork();
  Kernels();
  if (child == 0) std::exit(0);
  int status = 1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

void OwnHandler() {
  static sigjmp_buf back;
  std::signal(SIGSEGV, [](int) { siglongjmp(back, 1); });
  Kernels();
  if (sigsetjmp(back, 1) == 0) *static_cast<volatile int*>(nullptr) = 1;
  std::puts("handled");
}

void NoImages() {
  int has_images = 1;
  HIP(hipDeviceGetAttribute(&has_images, hipDeviceAttributeImageSupport, 0));
  const hipChannelFormatDesc format = hipCreateChannelDesc<float>();
  hipArray_t image = nullptr;
  CHECK(has_images == 0 || HIP_VERSION_MAJOR >= 7);  // It answers by the target alone.
  CHECK(hipMallocArray(&image, &format, 16, 16) != hipSuccess);
  (void)hipGetLastError();
}

// Each kernel ends only once this thread has been found asleep in its wait.
void Sleeps() {
  int* flag = nullptr;
  HIP(hipHostMalloc(&flag, sizeof(int)));
  hipEvent_t event = nullptr;
  HIP(hipEventCreate(&event));
  const std::function<hipError_t()> waits[] = {hipDeviceSynchronize,
                                               [] { return hipStreamSynchronize(nullptr); },
                                               [&] {
                                                 HIP(hipEventRecord(event));
                                                 return hipEventSynchronize(event);
                                               }};
  for (const auto& wait : waits) {
    *flag = 0;
    wait_for<<<1, 1>>>(flag);
    std::thread watcher([&] {
      for (int asleep = 0, looks = 0; asleep < 50; ++looks) {
        if (looks == 20'000) _exit(9);  // An ordinary exit would wait for the kernel.
        std::string process, name, state;
        std::ifstream("/proc/self/stat") >> process >> name >> state;
        asleep += state == "S" ? 1 : 0;
        usleep(500);
      }
      __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
    });
    HIP(wait());
    watcher.join();
  }
}

void Integrated() {
  int is_integrated = -1;
  HIP(hipDeviceGetAttribute(&is_integrated, hipDeviceAttributeIntegrated, 0));
  std::printf("%d\n", is_integrated);
}

int main(int argc, char** argv) {
  RunParts(argc, argv,
           {{"copies", Copies},
            {"host_memory", HostMemory},
            {"kernels", Kernels},
            {"streams", Streams},
            {"out_of_memory", OutOfMemory},
            {"discarded_module", DiscardedModule},
            {"reserve", Reserve},
            {"peers", Peers},
            {"fork", Fork},
            {"no_images", NoImages},
            {"sleeps", Sleeps},
            {"integrated", Integrated},
            {"own_handler", OwnHandler},
            {"printf", [] { greet<<<1, 2>>>(); }},
            {"assert", [] { insist<<<1, 1>>>(2); }},
            {"racy", [] { racy<<<2, 1>>>(Allocate<int>(1)); }},
            {"unwritten",
             [] {
               int* data = nullptr;
               HIP(hipMalloc(&data, 4096));
               AddTo(data, 1, 1);
             }},
            {"undecodable", [] { undecodable<<<1, 1>>>(); }},
            {"wild", [] { AddTo(reinterpret_cast<int*>(0x12345000), 1, 1); }},
            {"endless", [] { wait_for<<<1, 1>>>(Allocate<int>(1)); }},
            {"leave", [] { AddTo(Allocate<int>(1 << 20), 1, 1 << 20), std::exit(42); }}});
}
