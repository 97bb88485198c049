// Loads and stores of every width in every address space. A work-item owns 64 words of output.

#define COPY(N, to, from) vstore##N(vload##N(0, from), 0, to), to += N

// Odd element offsets leave the vectors aligned to their elements only.
#define COPY_ALL_WIDTHS(to, from)         \
  COPY(2, to, from + 1), COPY(3, to, from + 2), COPY(4, to, from + 3), \
  COPY(8, to, from + 5), COPY(16, to, from + 7)

kernel void vector_widths(global const uint* in, global uint* out) {
  uint i = get_global_id(0);
  global uint* words = out + i * 64;
  global ushort* shorts = (global ushort*)(words + 33) + 1;
  global uchar* bytes = (global uchar*)(words + 51) + 1;
  COPY_ALL_WIDTHS(words, in + i);
  COPY_ALL_WIDTHS(shorts, (global const ushort*)in + 3 * i);
  COPY_ALL_WIDTHS(bytes, (global const uchar*)in + 7 * i);
}

kernel void uniform_widths(global const uint* restrict in, global uint* restrict out) {
  global const uint* from = in + get_group_id(0) * 41;
  global uint* to = out + get_global_id(0) * 64;
  COPY(2, to, from), COPY(3, to, from + 70), COPY(4, to, from + 101);
  COPY(8, to, from + 203), COPY(16, to, from + 305);
  *to++ = ((global const char*)from)[3] + ((global const ushort*)from)[501];
  *to++ = from[from[0] % 999] + (from + 2000)[-(int)(from[1] % 999)];
}

typedef struct __attribute__((packed)) {
  char c;
  uint word;
  short s;
  ulong wide;
} Packed;

#define SCRAMBLE(p, q) \
  (p)->c = (q)->s, (p)->word = (q)->wide >> 9, (p)->s = (q)->c, (p)->wide = (q)->wide + (q)->word

kernel void unaligned(global const uint* in, global uint* out) {
  local Packed shared[96];
  Packed own[9];
  uint i = get_global_id(0), id = get_local_id(0);
  global const Packed* from = (global const Packed*)in + i;
  global Packed* to = (global Packed*)((global char*)(out + i * 64) + i % 8);
  for (int k = 0; k < 9; k++) SCRAMBLE(own + k, from + k);
  SCRAMBLE(shared + id, own + in[i] % 9);
  barrier(CLK_LOCAL_MEM_FENCE);
  SCRAMBLE(to, shared + 95 - id);
  to[1] = from[3];
}

constant uchar kBytes[] = {3, 141, 59, 26, 53, 58, 97, 93, 238, 46, 26};
constant short kShorts[] = {-2718, 2818, -2845, 9045, -235};
constant ulong kLongs[] = {0x0123456789abcdef, 1, 0xfedcba9876543210};
constant uint4 kVectors[] = {(uint4)(1, 2, 3, 4), (uint4)(50, 60, 70, 80)};

kernel void constants_and_halves(constant uint* in, global uint* out) {
  uint i = get_global_id(0), x = in[i], uniform = in[get_group_id(0)];
  out += i * 64;
  out[0] = kBytes[x % 11] + kShorts[x % 5] + (kLongs[x % 3] >> 17);
  out[1] = kBytes[uniform % 11] + kShorts[uniform % 5] + (kLongs[uniform % 3] >> 17);
  vstore4(kVectors[x % 2] + kVectors[uniform % 2], 1, out);

  // Loads into, and stores from, one half of a register.
  constant short* shorts = (constant short*)in;
  constant char* chars = (constant char*)in;
  out[8] = as_uint((short2)(shorts[x % 999], shorts[x % 777]));
  out[9] = as_uint((short2)(chars[x % 999], chars[x % 777]));
  out[10] = as_uint((ushort2)((uchar)chars[x % 555], (uchar)chars[x % 333]));
  ((global ushort*)out)[23] = x >> 16;
  ((global uchar*)out)[53] = x >> 16;
  vstore_half((x % 100000) * 0.125f, 30, (global half*)out);
  out[16] = as_uint(vload_half(30, (global half*)out));
}

#define EXCHANGE(T, value)                                             \
  {                                                                    \
    local T* items = (local T*)lds;                                    \
    items[id] = value, items[id + 96] = items[id] + (T)1;              \
    barrier(CLK_LOCAL_MEM_FENCE);                                      \
    *(global T*)out = items[x % 192] ^ items[95 - id] ^ items[97 - id]; \
    out += 4;                                                          \
    barrier(CLK_LOCAL_MEM_FENCE);                                      \
  }

kernel void lds_widths(global const uint* in, global uint* out) {
  local uint4 lds[2048];
  uint i = get_global_id(0), id = get_local_id(0), x = in[i];
  out += i * 64;
  EXCHANGE(uchar, x)
  EXCHANGE(ushort, x >> 16)
  EXCHANGE(uint, x)
  EXCHANGE(ulong, (ulong)x * x)
  EXCHANGE(uint4, vload4(i, in))

  // Accesses a multiple of 64 elements apart become the strided two-address instructions.
  local uint* words = (local uint*)lds;
  local ulong* longs = (local ulong*)(lds + 1024);
  words[id] = x, words[id + 640] = ~x;
  longs[id] = (ulong)x << 9, longs[id + 640] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint other = x % 96;
  out[0] = words[other] * 3 + words[other + 640];
  out[1] = (longs[other] * 3 + longs[other + 640]) >> 7;
  out[2] = ((local char*)lds)[x % 384] + ((local short*)lds)[x % 192];
  out[3] = as_uint((short2)(((local short*)lds)[other], ((local char*)lds)[x % 383]));
  vstore3(vload3(x % 32, words), 2, out);
}

kernel void barriers(global const uint* in, global uint* out) {
  local uint ring[96];
  uint i = get_global_id(0), id = get_local_id(0), x = in[i];
  for (uint round = 0; round < 3 + get_group_id(0); round++) {
    // Waves reach the barrier after different amounts of work.
    for (uint k = 0; k < id; k += 8) x = x * 33 + k;
    ring[id] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x ^= ring[(id + 37) % 96];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i * 64] = x;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[i * 64 + 1] = out[(i - id + 95 - id) * 64];
}
