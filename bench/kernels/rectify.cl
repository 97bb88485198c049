// Streams, in workgroups whose last wave is partial.
kernel void rectify(global const float* in, global float* out) {
  out[get_global_id(0)] = fmax(in[get_global_id(0)], 0.5f);
}
