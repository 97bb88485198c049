// As spmv, for a banded matrix whose rows are short and alike, so that the host predicts them.
kernel void bands(global const uint* row_start, global const uint* columns,
                  global const float* values, global const float* x, global float* y) {
  uint row = get_global_id(0), end = row_start[row + 1];
  float sum = 0;
  for (uint i = row_start[row]; i < end; i++) sum += values[i] * x[columns[i]];
  y[row] = sum;
}
