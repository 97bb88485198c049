// Inner loops of the kinds that real kernels have. Each kernel has one.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define REPEAT _Pragma("unroll 1") for (int i = 0; i < n; i++)
#define ID (__builtin_amdgcn_workgroup_id_x() * 256 + LOCAL_ID)
#define LOCAL_ID __builtin_amdgcn_workitem_id_x()

kernel void stream(global const float* in, global float* out, int n, uint stride) {
  REPEAT out[ID + i * stride] = 2 * in[ID + i * stride] + 1;
}

kernel void wide_copy(global const uint4* in, global uint4* out, int n) {
  REPEAT out[ID + i * 256] = in[ID + i * 256];
}

kernel void buffer_copy(global uint* in, global uint* out, int n) {
  __amdgpu_buffer_rsrc_t from = __builtin_amdgcn_make_buffer_rsrc(in, 0, n, 0x31004000);
  __amdgpu_buffer_rsrc_t to = __builtin_amdgcn_make_buffer_rsrc(out, 0, n, 0x31004000);
  REPEAT __builtin_amdgcn_raw_buffer_store_b128(
      __builtin_amdgcn_raw_buffer_load_b128(from, 16 * ID, 4096 * i, 0), to, 16 * ID, 4096 * i, 0);
}

kernel void row_sum(global const float* in, global float* out, int n) {
  float sum = 0;
  REPEAT sum += in[ID * n + i];
  out[ID] = sum;
}

kernel void gather(global const uint* indices, global const float* in, global float* out, int n) {
  float sum = 0;
  REPEAT sum += in[indices[ID + i * 256]];
  out[ID] = sum;
}

kernel void lds_tile(local const float4* a, local const float4* b, global float4* out, int n) {
  float4 sums[4] = {};
  REPEAT {
    float4 x = a[i * 16 + LOCAL_ID / 16], y = b[i * 16 + LOCAL_ID % 16];
    _Pragma("unroll") for (int j = 0; j < 4; j++) sums[j] += x[j] * y;
  }
  _Pragma("unroll") for (int j = 0; j < 4; j++) out[4 * ID + j] = sums[j];
}

kernel void quantised_dot(global const int* weights, global const int2* values, global int* out,
                          int n) {
  int sum = 0;
  REPEAT {
    int both = weights[ID + i * 256];
    int2 x = values[LOCAL_ID + i * 256];
    sum = __builtin_amdgcn_sudot4(true, both & 0x0f0f0f0f, true, x.x, sum, false);
    sum = __builtin_amdgcn_sudot4(true, both >> 4 & 0x0f0f0f0f, true, x.y, sum, false);
  }
  out[ID] = sum;
}

kernel void packed_halves(global const half2* in, global half2* out, int n) {
  half2 sum = 0;
  REPEAT sum = sum * in[ID + i * 256] + sum;
  out[ID] = sum;
}

kernel void dpp_sum(global int* data, int n) {
  int x = data[ID];
  REPEAT {
    x += __builtin_amdgcn_update_dpp(0, x, 0x111, 15, 15, true);
    x += __builtin_amdgcn_update_dpp(0, x, 0x112, 15, 15, true);
  }
  data[ID] = x;
}

kernel void shuffle_sum(global int* data, int n) {
  int x = data[ID];
  uint lane = __builtin_amdgcn_mbcnt_lo(-1, 0);
  REPEAT {
    x += __builtin_amdgcn_ds_bpermute(4 * (lane ^ 16), x);
    x += __builtin_amdgcn_ds_bpermute(4 * (lane ^ 1), x);
  }
  data[ID] = x;
}

kernel void private_array(global int* data, int n) {
  volatile int kept[64];
  int x = data[ID];
  REPEAT kept[i % 64] = x += kept[(i + 7) % 64];
  data[ID] = x;
}

kernel void escape(global float* data, int n) {
  float c = data[ID], x = 0;
  REPEAT {
    if (x * x > 4) break;
    x = x * x + c;
  }
  data[ID] = x;
}

kernel void exponentials(global const float* in, global float* out, int n) {
  float sum = 0;
  REPEAT sum += __builtin_amdgcn_exp2f(in[ID + i * 256]);
  out[ID] = sum;
}
