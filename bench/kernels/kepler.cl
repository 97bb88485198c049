// Double precision, with division and square roots: integrates one orbit in each work-item.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void kepler(global const double* radius, global double2* out, double dt, int steps) {
  int i = get_global_id(0);
  double2 position = (double2)(radius[i], 0), velocity = (double2)(0, 0.9);
  for (int step = 0; step < steps; step++) {
    double squared = position.x * position.x + position.y * position.y;
    velocity -= position * (dt / (squared * sqrt(squared)));
    position += velocity * dt;
  }
  out[i] = position;
}
