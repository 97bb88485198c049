// A dense matrix times a vector. Each work-item walks a row, so no two lanes share a cache line.
kernel void matvec(global const float* matrix, global const float* x, global float* y, int n) {
  int row = get_global_id(0);
  float sum = 0;
  for (int i = 0; i < n; i++) sum += matrix[row * n + i] * x[i];
  y[row] = sum;
}
