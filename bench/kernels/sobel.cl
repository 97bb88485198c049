// Edges in an 8-bit image, whose border is left alone.
kernel void sobel(global const uchar* in, global uchar* out, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  int falling = in[i + n + 1] - in[i - n - 1], rising = in[i - n + 1] - in[i + n - 1];
  int across = falling + rising + 2 * (in[i + 1] - in[i - 1]);
  int down = falling - rising + 2 * (in[i + n] - in[i - n]);
  out[i] = min(max(across, -across) + max(down, -down), 255);
}
