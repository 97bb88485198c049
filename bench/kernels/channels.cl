// Inverts pixels whose count of channels is an argument.
kernel void channels(global const uchar* in, global uchar* out, uint n) {
  uint first = get_global_id(0) * n;
  for (uint i = first; i < first + n; i++) out[i] = 255 - in[i];
}
