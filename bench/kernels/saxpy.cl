// Streaming: one multiply-add for each 12 bytes moved.
kernel void saxpy(global const float* x, global float* y, float a, uint n) {
  uint i = get_global_id(0);
  if (i < n) y[i] = a * x[i] + y[i];
}
