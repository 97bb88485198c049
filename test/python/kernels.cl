#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void saxpy(global float* y, global const float* x, float a) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}

kernel void scalars(global double* out, char c, ushort s, int i, uint u, long l, half h, float f,
                    double d, int3 v) {
  out[0] = c, out[1] = s, out[2] = i, out[3] = u, out[4] = l;
  out[5] = h, out[6] = f, out[7] = d, out[8] = v.z;
}

typedef struct {
  int count;
  float scale;
} Pair;

kernel void pair(global float* out, Pair p) { out[0] = p.count * p.scale; }

kernel void widen(global uint* out, global const ushort* in) { out[0] = in[0] << 16; }

kernel void follow(global uint* out, global const ulong* table) {
  out[0] = table ? *(global const uint*)table[0] : 99;
}

kernel void reverse(global int* data, local int* tile) {
  size_t i = get_local_id(0);
  tile[i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = tile[get_local_size(0) - 1 - i];
}

kernel void shape(global uint* out) {
  out[0] = get_work_dim();
  for (int i = 0; i < 3; ++i) out[1 + i] = get_global_size(i);
}

// Sets flags[1], then waits for flags[0]. Workgroup 0 of several ends once another has started.
kernel void spin(global volatile int* flags) {
  if (get_num_groups(0) > 1 && get_group_id(0) == 0) {
    while (!flags[1]) {
    }
    return;
  }
  flags[1] = 1;
  while (!flags[0]) {
  }
}
