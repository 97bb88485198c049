// Little but a pass through LDS, so the barrier weighs most.
kernel void mirror(global const float* in, global float* out) {
  local float values[256];
  values[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = values[255 - get_local_id(0)];
}
