// An array of structures: each particle has three coordinates and three speeds.
kernel void particles(global float* all, float dt) {
  global float* p = all + 6 * get_global_id(0);
  p[4] += dt;
  for (int axis = 0; axis < 3; axis++) p[axis] += dt * p[3 + axis];
}
