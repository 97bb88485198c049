// What the parts of the preload shim share.
#pragma once

#include <dlfcn.h>

#include "wavejit/driver.h"

#define EXPORT __attribute__((visibility("default")))
// The function that this one hides.
#define NEXT(name)                                    \
  ({                                                  \
    static __typeof__(&name) _Atomic next;            \
    if (next == NULL) next = dlsym(RTLD_NEXT, #name); \
    (__typeof__(&name))next;                          \
  })

// A runtime that came in with RTLD_LOCAL, as Python's modules do, is known only to its users.
void* FindInRuntime(const char* name, const void* caller);
#define NEXT_IN_RUNTIME(name)                                                   \
  ({                                                                            \
    static __typeof__(&name) _Atomic next;                                      \
    if (next == NULL) next = FindInRuntime(#name, __builtin_return_address(0)); \
    (__typeof__(&name))next;                                                    \
  })

// Null until the process opens the GPU.
extern __typeof__(&wavejit_driver_await) _Atomic driver_await;
extern __typeof__(&wavejit_driver_yield) _Atomic driver_yield;
extern __typeof__(&wavejit_driver_describe) _Atomic driver_describe;
extern __typeof__(&wavejit_driver_mmap) _Atomic driver_mmap;
extern __typeof__(&wavejit_driver_unmapping) _Atomic driver_unmapping;
extern __typeof__(&wavejit_driver_sigaction) _Atomic driver_sigaction;
extern __typeof__(&wavejit_driver_block_size) _Atomic driver_block_size;
extern __typeof__(&wavejit_driver_allocated) _Atomic driver_allocated;
extern __typeof__(&wavejit_driver_freeing) _Atomic driver_freeing;
