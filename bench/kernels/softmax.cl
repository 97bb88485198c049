// Softmax of each row, one workgroup to a row.
#define BLOCK 128

kernel void softmax(global const float* in, global float* out, int columns) {
  local float peaks[BLOCK], sums[BLOCK];
  int id = get_local_id(0);
  in += get_group_id(0) * columns;
  out += get_group_id(0) * columns;

  float peak = -INFINITY;
  for (int i = id; i < columns; i += BLOCK) peak = fmax(peak, in[i]);
  peaks[id] = peak;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = BLOCK / 2; step > 0; step /= 2) {
    if (id < step) peaks[id] = fmax(peaks[id], peaks[id + step]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  float sum = 0;
  for (int i = id; i < columns; i += BLOCK) sum += out[i] = exp(in[i] - peaks[0]);
  sums[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = BLOCK / 2; step > 0; step /= 2) {
    if (id < step) sums[id] += sums[id + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  float scale = 1 / sums[0];
  for (int i = id; i < columns; i += BLOCK) out[i] *= scale;
}
