// Divergent float loops. Escape times are chaotic, so only unfused arithmetic can be compared.
#pragma OPENCL FP_CONTRACT OFF

kernel void mandelbrot(global uint* out, float pixel, uint limit) {
  int column = get_global_id(0), row = get_global_id(1);
  float cx = column * pixel - 2.0f, cy = row * pixel - 1.25f;
  float x = 0, y = 0;
  uint steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    steps++;
  }
  out[row * get_global_size(0) + column] = steps;
}
