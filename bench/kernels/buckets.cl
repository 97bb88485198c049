// Counts the commonest of 32 values in a private array, which a GPU keeps in scratch.
kernel void buckets(global const uchar* in, global uint* out) {
  uint counts[64] = {0}, most = 0;
  for (uint i = 0; i < 32; i++) counts[in[32 * get_global_id(0) + i] % 64]++;
  for (uint i = 0; i < 64; i++) most = max(most, counts[i]);
  out[get_global_id(0)] = most;
}
