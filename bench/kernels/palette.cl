// A small table indexed by data: 8-bit pixels to colours.
kernel void palette(global const uchar* pixels, global const uint* colours, global uint* out) {
  uint i = get_global_id(0);
  out[i] = colours[pixels[i]];
}
