// One lane adds up its workgroup's values, while the other waves only start, store and wait.
kernel void leader(global const float* in, global float* sums) {
  local float values[256];
  values[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  float sum = 0;
  for (int i = 0; i < 256; i++) sum += values[i];
  sums[get_group_id(0)] = sum;
}
