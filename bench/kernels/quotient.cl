// Little but a root and a division. Each is one instruction for the host, and a sequence for a GPU.
kernel void quotient(global const float* in, global float* out) {
  float x = in[get_global_id(0)] + 1;
  out[get_global_id(0)] = sqrt(x) / (x + 3);
}
