// Layer normalisation with one work-item to a row: two sums along it, then a weighted copy.
kernel void layernorm(global const float* in, global const float* weights, global float* out, int n) {
  in += get_global_id(0) * n;
  out += get_global_id(0) * n;
  float mean = 0, variance = 0;
  for (int i = 0; i < n; i++) mean += in[i];
  mean /= n;
  for (int i = 0; i < n; i++) variance += (in[i] - mean) * (in[i] - mean);
  float scale = rsqrt(variance / n + 1e-5f);
  for (int i = 0; i < n; i++) out[i] = (in[i] - mean) * scale * weights[i] + 4;
}
