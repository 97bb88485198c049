// Every OpenCL 1.2 atomic, used so that the order of work-items cannot change the result.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// Each work-item has a cell to itself, and keeps every value that comes back.
#define RETURNED(op, space, S, U, cell, x, y)                      \
  {                                                                \
    volatile space U* u = (volatile space U*)(cell);               \
    volatile space S* s = (volatile space S*)(cell);               \
    U sum = 0;                                                     \
    *u = x;                                                        \
    sum = sum * 31 + op##_add(u, y);                               \
    sum = sum * 31 + op##_min(s, (S)x);                            \
    sum = sum * 31 + op##_sub(u, x * 3);                           \
    sum = sum * 31 + op##_max(s, (S)y);                            \
    sum = sum * 31 + op##_xor(u, x);                               \
    sum = sum * 31 + op##_min(u, y * 5);                           \
    sum = sum * 31 + op##_inc(u);                                  \
    sum = sum * 31 + op##_max(u, x * 7);                           \
    sum = sum * 31 + op##_and(u, ~(x & y));                        \
    sum = sum * 31 + op##_or(u, y >> 9);                           \
    sum = sum * 31 + op##_dec(u);                                  \
    sum = sum * 31 + op##_xchg(u, x);                              \
    sum = sum * 31 + op##_cmpxchg(u, x ^ (y & 1), y);              \
    *results++ = sum;                                              \
    *results++ = *u;                                               \
  }

kernel void returned_values(global const uint* in, global uint* out) {
  local ulong cells[96];
  uint i = get_global_id(0), id = get_local_id(0), x = in[i], y = in[i + 1000];
  ulong wide_x = upsample(x, y), wide_y = upsample(y * 3, x);
  global ulong* results = (global ulong*)(out + i * 64);
  RETURNED(atomic, global, int, uint, out + i * 64 + 60, x, y)
  RETURNED(atomic, local, int, uint, cells + id, x, y)
  RETURNED(atom, global, long, ulong, out + i * 64 + 62, wide_x, wide_y)
  RETURNED(atom, local, long, ulong, cells + id, wide_x, wide_y)
}

// All work-items meet in twelve cells, one for each operation.
#define CONTENDED(op, space, S, U, cells, x)             \
  {                                                      \
    volatile space U* u = (volatile space U*)(cells);    \
    volatile space S* s = (volatile space S*)(cells);    \
    op##_add(u, x), op##_sub(u + 1, x);                  \
    op##_inc(u + 2), op##_dec(u + 3);                    \
    op##_min(s + 4, (S)x), op##_max(s + 5, (S)x);        \
    op##_min(u + 6, x), op##_max(u + 7, x);              \
    op##_and(u + 8, x | ~(U)0xf0f), op##_or(u + 9, x & 0xf0f); \
    op##_xor(u + 10, x);                                 \
    U seen = 0, old; \
    do { \
      old = seen; \
      seen = op##_cmpxchg(u + 11, old, old + x); \
    } while (seen != old); \
  }

kernel void contention(global const uint* in, global uint* out) {
  local ulong cells[32];
  uint i = get_global_id(0), id = get_local_id(0), x = in[i];
  ulong wide = upsample(in[i + 1000], x);
  if (id < 32) cells[id] = upsample(in[id], in[id + 32]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x % 5) {
    CONTENDED(atomic, global, int, uint, out, x)
    CONTENDED(atom, global, long, ulong, out + 16, wide)
    CONTENDED(atomic, local, int, uint, cells, x)
    CONTENDED(atom, local, long, ulong, cells + 16, wide)
    atomic_add(out + 64 + x % 7, x);
    // Each ticket is given out once.
    atomic_inc(out + 1024 + atomic_inc(out + 63));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 32) ((global ulong*)out)[1024 + i] = cells[id];
}
