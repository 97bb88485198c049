// OpenCL 2.0, which PoCL 3.1 lacks: generic pointers, program-scope variables, C11 atomics.
#define NOINLINE __attribute__((noinline))
#define RELAXED memory_order_relaxed, memory_scope_device

NOINLINE static uint update(uint4* p, uint x) {
  *p += x;
  ((uchar*)p)[1] = 0x80;
  ((ushort*)p)[3] = 0x8001;
  return ((char*)p)[1] + ((short*)p)[3] + (uint)(((ulong*)p)[1] >> 32);
}

// The lanes of one wave point into three address spaces at once.
kernel void generic_pointers(global const uint* in, global uint4* cells, global uint* out) {
  local uint4 shared[96];
  uint i = get_global_id(0), id = get_local_id(0), x = in[i];
  uint4 own = 1;
  shared[id] = 2;
  cells[i] = 3;
  uint4* p = x % 3 == 0 ? (uint4*)&own : x % 3 == 1 ? (uint4*)&shared[id] : (uint4*)&cells[i];
  out[2 * i] = update(p, x);
  if (x % 3) __opencl_atomic_fetch_add((atomic_uint*)p + 2, 5, RELAXED);
  out[2 * i + 1] = own.z + 10 * shared[id].z + 100 * cells[i].z;
}

// Each value that comes back is folded into the result. Odd work-items use LDS.
#define GENERIC_ATOMICS(U, S)                                                  \
  NOINLINE static U atomics_on_##U(atomic_##U* u, U x, U y) {                  \
    U sum = __opencl_atomic_exchange(u, x, RELAXED), seen = x ^ (y & 1);       \
    __opencl_atomic_compare_exchange_strong(u, &seen, y, memory_order_relaxed, \
                                            RELAXED);                          \
    sum = sum * 31 + seen;                                                     \
    sum = sum * 31 + __opencl_atomic_fetch_add(u, y, RELAXED);                 \
    sum = sum * 31 + __opencl_atomic_fetch_min((atomic_##S*)u, x, RELAXED);    \
    sum = sum * 31 + __opencl_atomic_fetch_sub(u, y, RELAXED);                 \
    sum = sum * 31 + __opencl_atomic_fetch_max((atomic_##S*)u, y, RELAXED);    \
    sum = sum * 31 + __opencl_atomic_fetch_xor(u, x, RELAXED);                 \
    sum = sum * 31 + __opencl_atomic_fetch_min(u, y, RELAXED);                 \
    sum = sum * 31 + __opencl_atomic_fetch_or(u, x, RELAXED);                  \
    sum = sum * 31 + __opencl_atomic_fetch_max(u, y, RELAXED);                 \
    sum = sum * 31 + __opencl_atomic_fetch_and(u, x, RELAXED);                 \
    return sum * 31 + __opencl_atomic_load(u, RELAXED);                        \
  }                                                                            \
  kernel void generic_atomics_##U(global const U* in, global U* out) {         \
    local U shared[96];                                                        \
    uint i = get_global_id(0);                                                 \
    U* cell = i % 2 ? (U*)&shared[get_local_id(0)] : (U*)&out[i];              \
    *cell = 7;                                                                 \
    out[i] = atomics_on_##U((atomic_##U*)cell, in[2 * i], in[2 * i + 1]);      \
  }
GENERIC_ATOMICS(uint, int)
GENERIC_ATOMICS(ulong, long)

global uint primes[4] = {2, 3, 5, 7};
global uint zeroed[1024];
global uint* global pointers[2] = {&primes[1], &primes[3]};
global atomic_uint tickets = 100;

kernel void program_scope(global const uint* in, global uint* out, global uint* taken) {
  uint i = get_global_id(0), x = in[i];
  zeroed[i] += x;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[i] = zeroed[i ^ 1] + primes[x % 4] * *pointers[x / 4 % 2];
  taken[__opencl_atomic_fetch_add(&tickets, 1, RELAXED) - 100] = 1;
}

// The operands are small integers, so their sums are exact in any order.
#define FLOAT_ATOMICS(T, cells, value)                           \
  __opencl_atomic_fetch_add((cells), (T)(value), RELAXED);       \
  __opencl_atomic_fetch_min((cells) + 1, (T)(value), RELAXED);   \
  __opencl_atomic_fetch_max((cells) + 2, (T)(value), RELAXED);

kernel void float_atomics(global const uint* in, global atomic_float* singles,
                          global atomic_double* doubles, global float* group_results) {
  local float shared[3];
  uint id = get_local_id(0);
  int value = (int)(in[get_global_id(0)] % 2001) - 1000;
  if (id < 3) shared[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FLOAT_ATOMICS(float, singles, value)
  FLOAT_ATOMICS(double, doubles, value)
  FLOAT_ATOMICS(float, (local atomic_float*)shared, value)
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 3) group_results[get_group_id(0) * 3 + id] = shared[id];
}

static uint wait_for(atomic_uint* flag) {
  uint value;
  do {
    value = __opencl_atomic_load(flag, memory_order_acquire, memory_scope_device);
  } while (value == 0);
  return value;
}

static void publish(atomic_uint* flag, uint value) {
  __opencl_atomic_store(flag, value, memory_order_release, memory_scope_device);
}

// Each workgroup waits for the next, so running them to completion in order would hang.
kernel void wait_for_later_group(global atomic_uint* flags) {
  uint group = get_group_id(0);
  uint value = group + 1 == get_num_groups(0) ? 1 : wait_for(flags + group + 1) + 1;
  if (get_local_id(0) == 0) publish(flags + group, value);
}

// The first and last waves of a workgroup take turns through LDS.
kernel void wait_for_other_wave(global uint* out) {
  local uint turns[8];
  local atomic_uint* flags = (local atomic_uint*)turns;
  uint id = get_local_id(0);
  if (id < 8) turns[id] = id == 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0 || id == 95) {
    for (uint turn = id == 0; turn < 7; turn += 2) {
      publish(flags + turn + 1, wait_for(flags + turn) * 3);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0) out[get_group_id(0)] = turns[7];
}

// A barrier across the grid that polls with a read-modify-write and sleeps between tries.
kernel void wait_for_all_groups(global atomic_uint* arrived, global uint* out) {
  if (get_local_id(0) == 0) {
    uint count = __opencl_atomic_fetch_add(arrived, 1, RELAXED) + 1;
    while (count < get_num_groups(0)) {
      __builtin_amdgcn_s_sleep(1);
      count = __opencl_atomic_fetch_max(arrived, 1, RELAXED);
    }
    out[get_group_id(0)] = count;
  }
}
