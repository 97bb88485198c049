// A transposition with no tile, so lanes store a row's length apart.
kernel void columns(global const float* in, global float* out, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  out[x * n + y] = in[y * n + x];
}
