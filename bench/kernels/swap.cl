// Turns RGB into BGR. The buffers might overlap, so loads and stores of bytes alternate.
kernel void swap(global const uchar* in, global uchar* out) {
  uint i = get_global_id(0);
  out[3 * i] = in[3 * i + 2];
  out[3 * i + 1] = in[3 * i + 1];
  out[3 * i + 2] = in[3 * i];
}
