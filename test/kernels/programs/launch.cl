// What a kernel is told at launch: its place in the grid, and its arguments.

kernel void geometry(global uint* out) {
  size_t i = get_global_id(2);
  i = i * get_global_size(1) + get_global_id(1);
  i = i * get_global_size(0) + get_global_id(0);
  for (uint d = 0; d < 3; d++) {
    uint4 place = (uint4)(get_local_id(d), get_group_id(d), get_local_size(d), get_num_groups(d));
    vstore4(place, i * 3 + d, out);
  }
}

constant uint kPrimes[] = {2, 3, 5, 7, 11};

// Not static, so a relocatable object reaches it through a relocation.
__attribute__((noinline)) uint prime(uint i) { return kPrimes[i % 5]; }

kernel void arguments(char a, global ulong* out, ushort b, long c, uchar d, float e,
                      local uchar* first, short f, double g, local ulong* second, uint h) {
  local uint fixed[33];
  uint id = get_local_id(0), other = 32 - id;
  fixed[id] = prime(id), first[id] = id + d, second[id] = c + id;
  barrier(CLK_LOCAL_MEM_FENCE);
  ulong8 seen = (ulong8)(a, b, as_uint(e), f, as_ulong(g), h, get_num_groups(0), get_local_size(0));
  vstore8(seen + fixed[other] * first[other] * second[other], get_global_id(0), out);
}

typedef struct {
  short low;
  uchar bytes[6];
} Pair;

// The command passes any eight bytes as a u64.
kernel void struct_argument(Pair pair, global int* out) {
  uint i = get_global_id(0);
  out[i] = pair.low + pair.bytes[i % 6];
}
