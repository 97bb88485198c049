// Blends two images, in workgroups whose rows do not line up with waves or with host vectors.
kernel void blend(global const float* front, global const float* back, global float* out,
                  uint width) {
  uint i = get_global_id(1) * width + get_global_id(0);
  out[i] = 0.25f * front[i] + 0.75f * back[i];
}
