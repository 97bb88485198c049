// As quotient, with doubles. A GPU refines both the root and the quotient in steps.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void roots(global const double* in, global double* out) {
  double x = in[get_global_id(0)] + 1;
  out[get_global_id(0)] = sqrt(x) / (x + 3);
}
