// A filter whose length is an argument, and short.
kernel void taps(global const float* in, global const float* weights, global float* out, uint n) {
  uint first = get_global_id(0);
  float sum = 0;
  for (uint i = 0; i < n; i++) sum += in[first + i] * weights[i];
  out[first] = sum;
}
