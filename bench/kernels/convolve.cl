// A 5 x 5 filter over a square image, with clamped edges and weights in constant memory.
kernel void convolve(global const float* in, constant float* weights, global float* out, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) {
      float pixel = in[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)];
      sum += weights[(dy + 2) * 5 + dx + 2] * pixel;
    }
  }
  out[y * n + x] = sum;
}
