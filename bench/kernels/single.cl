// Streams, with one work-item in each workgroup.
kernel void single(global const float* in, global float* out) {
  out[get_global_id(0)] = 2 * in[get_global_id(0)] + 1;
}
