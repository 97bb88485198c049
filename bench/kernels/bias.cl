// A layer's epilogue: a bias for each row, then ReLU.
kernel void bias(global const float* in, global const float* biases, global float* out, uint n) {
  size_t x = get_global_id(0), y = get_global_id(1);
  out[y * n + x] = fmax(in[y * n + x] + biases[y], 0.0f);
}
