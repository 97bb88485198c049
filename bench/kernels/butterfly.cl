// The shape of one pass of an FFT: pairs of floats, stored in runs that are shorter than a wave.
kernel void butterfly(global const float2* in, global float2* out, uint run, uint middle) {
  uint i = get_global_id(0), j = 2 * i - (i & (run - 1));
  float2 a = in[i], b = in[i + middle];
  out[j] = a + b;
  out[j + run] = a - b;
}
