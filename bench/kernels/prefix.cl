// Each work-item writes the running sums of a row of its own.
kernel void prefix(global const uint* in, global uint* out, int n) {
  int row = get_global_id(0);
  uint sum = 0;
  for (int i = 0; i < n; i++) out[row * n + i] = sum += in[row * n + i];
}
