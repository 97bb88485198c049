// Like an assertion, the call is never made.
__attribute__((noinline)) void complain(global uint* errors, uint item) { errors[0] = item; }

kernel void checked(global const float* in, global float* out, global uint* errors) {
  uint i = get_global_id(0);
  float value = in[i];
  if (value < 0) complain(errors, i);
  out[i] = value + 1;
}
