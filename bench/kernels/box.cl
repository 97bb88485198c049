// A 9 x 9 mean of bytes, unrolled into 81 loads.
kernel void box(global const uchar* in, global uchar* out, uint width) {
  uint x = get_global_id(0), y = get_global_id(1), sum = 0;
#pragma unroll
  for (uint i = 0; i < 81; i++) sum += in[(y + i / 9) * width + x + i % 9];
  out[y * width + x] = sum / 81;
}
