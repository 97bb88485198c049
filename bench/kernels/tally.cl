// Most waves skip the atomic.
kernel void tally(global const uint* in, global uint* count, uint limit) {
  if (in[get_global_id(0)] < limit) atomic_inc(count);
}
