// Race-free programs whose results the memory model fixes. Each workgroup has cache lines of its own.
#define LINE 64
#define ACQUIRE(scope) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope)
#define RELEASE(scope) __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope)

// Compilers choose a scalar load only now and then.
uint scalar_load(global uint* pointer) {
  ulong from = (ulong)(uint)__builtin_amdgcn_readfirstlane((ulong)pointer >> 32) << 32 |
               (uint)__builtin_amdgcn_readfirstlane((uint)(ulong)pointer);
  uint value;
#if defined(__GFX12__)
  __asm__ volatile("s_load_b32 %0, %1, 0\ns_wait_kmcnt 0" : "=s"(value) : "s"(from) : "memory");
#else
  __asm__ volatile("s_load_dword %0, %1, 0\ns_waitcnt lgkmcnt(0)" : "=s"(value) : "s"(from) : "memory");
#endif
  return value;
}

#define by_scalar_load scalar_load(box)
#define by_vector_load box[get_local_id(0) / 1024]
#define from_lds *local_box

#define lds_atomic_seen __atomic_fetch_and(&ready, 1, __ATOMIC_RELAXED)
#define lds_atomic_set __atomic_fetch_or(&ready, 1, __ATOMIC_RELAXED)
#define lds_flag_seen __atomic_load_n(&ready, __ATOMIC_RELAXED)
#define lds_flag_set __atomic_store_n(&ready, 1, __ATOMIC_RELAXED)
#define global_flag_seen __scoped_atomic_load_n(box + 32, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP)
#define global_flag_set __scoped_atomic_store_n(box + 32, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP)

// One wave hands 42 to another of its workgroup. The consumer's code comes first.
#define HAND_OFF(flag, read)                                                        \
  kernel void flag##_##read(global uint* boxes, global uint* out, uint producer,    \
                            uint consumer) {                                        \
    local uint ready, local_box[1];                                                 \
    global uint* box = boxes + get_group_id(0) * LINE;                              \
    uint first = __builtin_amdgcn_readfirstlane(get_local_id(0)), got = 42;         \
    if (get_local_id(0) == 0) ready = *local_box = 0;                               \
    barrier(CLK_LOCAL_MEM_FENCE);                                                   \
    if (first == consumer) {                                                        \
      while (!flag##_seen) {}                                                       \
      ACQUIRE("workgroup");                                                         \
      got = read;                                                                   \
    }                                                                               \
    if (first == producer) {                                                        \
      *box = *local_box = 42;                                                       \
      RELEASE("workgroup");                                                         \
      flag##_set;                                                                   \
    }                                                                               \
    out[get_global_id(0)] = got;                                                    \
  }
#define HAND_OFFS(flag) \
  HAND_OFF(flag, by_scalar_load) HAND_OFF(flag, by_vector_load) HAND_OFF(flag, from_lds)
HAND_OFFS(lds_atomic)
HAND_OFFS(lds_flag)
HAND_OFFS(global_flag)

// The same with no barrier at all.
kernel void no_barrier(global uint* boxes, global uint* out, uint producer, uint consumer) {
  global uint* box = boxes + get_group_id(0) * LINE;
  uint first = __builtin_amdgcn_readfirstlane(get_local_id(0)), got = 42;
  if (first == consumer) {
    while (!global_flag_seen) {}
    ACQUIRE("workgroup");
    got = by_scalar_load;
  }
  if (first == producer) {
    *box = 42;
    RELEASE("workgroup");
    global_flag_set;
  }
  out[get_global_id(0)] = got;
}

// Each workgroup takes a count from a neighbour, and hands on one more.
kernel void chain(global uint* boxes, int step) {
  global uint* own = boxes + (get_group_id(0) + 1) * LINE;
  global uint* box = own - step * LINE;
  while (!__atomic_load_n(box + 32, __ATOMIC_ACQUIRE)) {}
  *own = by_scalar_load + 1;
  __atomic_store_n(own + 32, 1, __ATOMIC_RELEASE);
}

// A field is published, and then its neighbour is written, so the two could move as one.
kernel void publish(global uint* pairs, global uint* flags) {
  size_t i = get_global_id(0);
  pairs[2 * i] = 42;
  __atomic_store_n(&flags[i], 1, __ATOMIC_RELEASE);
  pairs[2 * i + 1] = 7;
}

// The same, with the release before a relaxed store.
kernel void publish_by_fence(global uint* pairs, global uint* flags) {
  size_t i = get_global_id(0);
  pairs[2 * i] = 42;
  RELEASE("agent");
  __atomic_store_n(&flags[i], 1, __ATOMIC_RELAXED);
  pairs[2 * i + 1] = 7;
}
