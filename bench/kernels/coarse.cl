// Streaming with eight neighbouring elements to a work-item, in arrays that may overlap.
kernel void coarse(global const float* in, global float* out) {
  int first = 8 * get_global_id(0);
  for (int i = 0; i < 8; i++) out[first + i] = 2 * in[first + i];
}
