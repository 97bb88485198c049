// Pads an image with zeros, in workgroups that are narrower than a host vector.
kernel void border(global const float* in, global float* out, int size, int margin) {
  int x = get_global_id(0) - margin, y = get_global_id(1) - margin;
  bool is_inside = x >= 0 && y >= 0 && x < size && y < size;
  out[(y + margin) * (size + 2 * margin) + x + margin] = is_inside ? in[y * size + x] : 0;
}
