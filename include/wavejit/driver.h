// The fake KFD behind `wavejit exec`. The conventions are those of wavejit.h.
#ifndef WAVEJIT_DRIVER_H_
#define WAVEJIT_DRIVER_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.
#include "wavejit/wavejit.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct wavejit_driver_options {
  size_t struct_size;
  const char* target;
  uint32_t gpus;     // 0 is one.
  uint32_t threads;  // These three are as in wavejit_launch_options, for each dispatch.
  wavejit_tier tier;
  uint64_t max_instructions;
  uint32_t summarizes;  // Whether processes record the totals of each kernel in the folder.
  const wavejit_checker* checker;  // Processes take its options, and record their reports there.
  // If set, it is made, and gets each kernel's first launch as a file for replay.h.
  const char* capture_folder;
  const char* capture_kernel;  // If set, only kernels with this in their name are captured.
  uint64_t matrix;             // A wavejit_matrix.
} wavejit_driver_options;

// Fills an empty folder with the options, and with what the GPUs would show in /dev and /sys.
// Its entry `mesa` is for MESA_SHADER_CACHE_DIR.
wavejit_status wavejit_driver_prepare(const char* folder, const wavejit_driver_options* options);

// The preload shim calls the rest. They behave as system calls do, with errno, and print their
// own messages.

// `path` is /dev/kfd or a render node.
int wavejit_driver_open(const char* folder, const char* path, int flags);
// Sets `handled` to 0 if the descriptor is not from wavejit_driver_open in this process.
int wavejit_driver_ioctl(int descriptor, unsigned long request, void* argument, int* handled);
// After fstat. Gives 1, and amends the status, for a render node or a shared buffer.
struct stat;
int wavejit_driver_describe(int descriptor, struct stat* status);
// For a shared mapping of any file.
void* wavejit_driver_mmap(void* address, size_t size, int protection, int flags, int descriptor,
                          int64_t offset);
// Before munmap.
void wavejit_driver_unmapping(const void* caller, const void* address, size_t size);
// The shim calls this where a runtime would spin on an HSA signal. It sleeps until the signal's
// value meets an hsa_signal_condition_t, and gives 0 if the time ran out first.
int wavejit_driver_await(const int64_t* value, uint32_t condition, int64_t wanted,
                         uint64_t nanoseconds);
// And this before sched_yield. If the caller's code is ROCm's, it sleeps a little while kernels
// run.
void wavejit_driver_yield(const void* caller);
// These three stand round the HSA runtime's allocator. The first gives the size that the runtime
// should know a block by, or allocate for one if `block` is null. The second follows an allocation
// whose size it changed. The third gives a block to free in place of this one, and with null the
// next, until it gives null.
size_t wavejit_driver_block_size(const void* block, size_t size);
void wavejit_driver_allocated(const void* block, size_t size);
void* wavejit_driver_freeing(void* block);
// In place of sigaction, for SIGSEGV and SIGBUS. The action then gets all but the faults
// of kernels and queues.
struct sigaction;
int wavejit_driver_sigaction(int signal, const struct sigaction* action, struct sigaction* old);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)

#endif  // WAVEJIT_DRIVER_H_
