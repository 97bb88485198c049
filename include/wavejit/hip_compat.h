// Lets HIP 5's headers, which Debian ships, work with ROCm 6's device libraries and a recent clang.
// Give it to clang with -include. With later headers it does nothing.
#ifndef WAVEJIT_HIP_COMPAT_H_
#define WAVEJIT_HIP_COMPAT_H_
#ifdef __HIP__

#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR < 6
// The host's pass takes the size too, so a program for wave32 should define it itself.
#ifndef __AMDGCN_WAVEFRONT_SIZE
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define __AMDGCN_WAVEFRONT_SIZE 32
#else
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif
#endif

#include <hip/hip_runtime.h>

#ifndef __managed__
#define __managed__ __attribute__((managed))
#endif

// The headers declare this for barriers and fences, and the libraries no longer define it.
#define WAVEJIT_FENCE(scope)                                                           \
  (order == __memory_order_acquire   ? __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope) \
   : order == __memory_order_release ? __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope) \
                                     : __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope))
extern "C" [[gnu::always_inline]] __device__ inline void __atomic_work_item_fence(
    __cl_mem_fence_flags, __memory_order order, __memory_scope scope) {
  switch (scope) {
    case __memory_scope_all_svm_devices:
      return WAVEJIT_FENCE("");
    case __memory_scope_device:
      return WAVEJIT_FENCE("agent");
    default:
      return WAVEJIT_FENCE("workgroup");
  }
}
#undef WAVEJIT_FENCE
#endif

#endif
#endif  // WAVEJIT_HIP_COMPAT_H_
