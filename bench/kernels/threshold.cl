// A store that about half the lanes make, at random.
kernel void threshold(global const float* in, global float* out, float lowest) {
  size_t i = get_global_id(0);
  if (in[i] > lowest) out[i] = in[i];
}
