// Turns gray into colour, so each lane stores three bytes apart.
kernel void tint(global const uchar* gray, global uchar* rgb) {
  uint i = get_global_id(0);
  uchar level = gray[i];
  rgb[3 * i] = level;
  rgb[3 * i + 1] = level / 2;
  rgb[3 * i + 2] = level / 4;
}
