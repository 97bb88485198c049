// Each argument names a step. Some take away memory that the GPU still has.
#include <sys/mman.h>

#include <csetjmp>
#include <csignal>
#include <map>
#include <string>

#include "check.h"

constexpr size_t kBytes = 1 << 22;

__global__ void mark(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

int* host = nullptr;
sigjmp_buf back;

void Register() {
  host = static_cast<int*>(
      mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  HIP(hipHostRegister(host, kBytes, hipHostRegisterMapped));
}

void Launch() {
  int* data = nullptr;
  HIP(hipHostGetDevicePointer(reinterpret_cast<void**>(&data), host, 0));
  mark<<<16, 256>>>(data);
  HIP(hipDeviceSynchronize());
}

void OnFault(int number, siginfo_t* info, void*) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  CHECK(number == SIGSEGV && info->si_addr == host + 1024 && sigismember(&blocked, SIGUSR1));
  siglongjmp(back, 1);
}

void SetAction(unsigned flags) {
  struct sigaction action = {}, old = {};
  action.sa_sigaction = OnFault;
  action.sa_flags = SA_SIGINFO | flags;
  sigaddset(&action.sa_mask, SIGUSR1);
  CHECK(sigaction(SIGSEGV, &action, &old) == 0 && old.sa_handler == SIG_DFL);
}

void Touch() {
  if (sigsetjmp(back, 1) == 0) {
    static_cast<volatile int*>(host)[1024] = 1;
  } else {
    std::puts("handled");
  }
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> steps = {
      {"register", Register},
      // One page is too little for any later mapping that the runtime makes to hide.
      {"unmap", [] { CHECK(munmap(host + 1024, 4096) == 0); }},
      {"protect", [] { CHECK(mprotect(host + 1024, 4096, PROT_NONE) == 0); }},
      {"launch", Launch},
      {"upload", [] { HIP(hipMemcpy(Allocate<char>(kBytes), host, kBytes, hipMemcpyDefault)); }},
      {"download", [] { HIP(hipMemcpy(host, Allocate<char>(kBytes), kBytes, hipMemcpyDefault)); }},
      {"sigaction", [] { SetAction(0); }},
      {"sigaction_once", [] { SetAction(SA_RESETHAND); }},
      {"signal", [] { CHECK(signal(SIGSEGV, [](int) { siglongjmp(back, 1); }) == SIG_DFL); }},
      {"touch", Touch},
      {"raise", [] { raise(SIGBUS); }}};
  setbuf(stdout, nullptr);
  for (int i = 1; i < argc; ++i) steps.at(argv[i])();
}
