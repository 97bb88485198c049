// Makes OpenCL C that is linked with libclc 22 follow its own metadata. Give it to clang with
// -include.
//
// libclc reads the hidden arguments as Mesa lays them out, which no HSA runtime does. This replaces
// the three functions that read them. The global offset is always 0.
#ifndef WAVEJIT_OPENCL_COMPAT_H_
#define WAVEJIT_OPENCL_COMPAT_H_
#if defined(__OPENCL_C_VERSION__) && !defined(WAVEJIT_NO_PRELUDE)

// gnu_inline lets a program still bring its own definitions.
#define WAVEJIT_BUILTIN \
  extern inline __attribute__((gnu_inline, always_inline, nodebug, overloadable))
WAVEJIT_BUILTIN size_t get_global_offset(uint __d) { return (void)__d, 0; }
WAVEJIT_BUILTIN size_t get_global_id(uint __d) {
  return get_group_id(__d) * get_local_size(__d) + get_local_id(__d);
}
WAVEJIT_BUILTIN uint get_work_dim(void) {
  return ((__constant ushort*)__builtin_amdgcn_dispatch_ptr())[1] & 3;
}
#undef WAVEJIT_BUILTIN

// The compiler turns printf into calls of this, which libclc lacks. The macro's own call keeps it
// in the program until then. The buffer starts with the bytes used, and its size.
#ifndef printf
static inline __attribute__((nodebug)) __global char* __printf_alloc(uint __bytes) {
  if (__bytes == 0) return 0;
  volatile __global uint* __head =
      ((__global uint * __constant*)__builtin_amdgcn_implicitarg_ptr())[9];
  for (uint __used = __head[0]; (ulong)__used + __bytes + 8 <= __head[1]; __used = __head[0]) {
    if (__sync_bool_compare_and_swap(__head, __used, __used + __bytes))
      return (__global char*)__head + 8 + __used;
  }
  return 0;
}
#define printf(...) (__printf_alloc(0), printf(__VA_ARGS__))
#endif

// Tells the loader that this header was used.
__attribute__((weak, visibility("protected"))) __constant char __wavejit_standard_layout = 1;

#endif
#endif  // WAVEJIT_OPENCL_COMPAT_H_
