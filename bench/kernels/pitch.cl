// Copies a tensor whose strides are 64-bit arguments.
kernel void pitch(global const float* in, global float* out, long row, long column) {
  size_t x = get_global_id(0), y = get_global_id(1);
  out[y * get_global_size(0) + x] = in[y * row + x * column];
}
