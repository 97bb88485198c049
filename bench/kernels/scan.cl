// An inclusive prefix sum in each workgroup (Hillis and Steele): many barriers, little work.
#define BLOCK 256

kernel void scan(global const uint* in, global uint* out) {
  local uint sums[BLOCK];
  uint id = get_local_id(0);
  sums[id] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = 1; step < BLOCK; step *= 2) {
    uint before = id >= step ? sums[id - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[id] += before;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sums[id];
}
