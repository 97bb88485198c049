// Small kernels that show what the command passed in.

kernel void saxpy(float a, global const float* x, global float* y, uint n) {
  size_t i = get_global_id(0);
  if (i < n) y[i] = a * x[i] + y[i];
}

kernel void copy(global const uchar* from, global uchar* to, uint n) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) to[i] = from[i];
}

kernel void keep(global uchar* data) {}

kernel void echo1(uchar value, global uchar* out) { *out = value; }
kernel void echo2(ushort value, global ushort* out) { *out = value; }
kernel void echo4(uint value, global uint* out) { *out = value; }
kernel void echo8(ulong value, global ulong* out) { *out = value; }
kernel void echo_f32(float value, global float* out) { *out = value; }
kernel void echo_f64(double value, global double* out) { *out = value; }

typedef struct {
  char tag;
  int count;
  long total;
} Record;

kernel void unpack(Record record, global long* out) {
  out[0] = record.tag;
  out[1] = record.count;
  out[2] = record.total;
}

kernel void reverse(global uint* out, local uint* shared) {
  uint i = get_local_id(0);
  shared[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = shared[get_local_size(0) - 1 - i];
}

kernel void positions(global uint* out) {
  uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  out[(z * get_global_size(1) + y) * get_global_size(0) + x] = x | y << 8 | z << 16;
}

global uint calls = 5;

// Changes all that a repeat must restore.
kernel void accumulate(global uint* in, global uint* inout, global uint* out) {
  in[0] += 1;
  inout[0] += in[0];
  out[0] += ++calls;
}

kernel void reciprocal(float value, global float* out) { *out = __builtin_amdgcn_rcpf(value); }

kernel void trap(global uint* out) {
  *out = 1;
  __builtin_trap();
}

kernel void spin(volatile global uint* flag) {
  while (*flag == 0) {
  }
}
