// A loop over the grid, which is large enough for it to end after a trip or two.
kernel void strider(global const float* in, global float* out, uint n) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = 2 * in[i] + 1;
}
