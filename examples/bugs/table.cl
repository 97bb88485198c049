// Fills a table with 100 * row + column. It has a wrong index, for docs/debugging.md to find.
kernel void table(global int* out, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int at = y * height + x;
  out[at] = 100 * y + x;
}
