// Decodes runs whose lengths follow a power law. A store could change a run's end, so each trip
// loads that again.
kernel void fill(global const uint* starts, global const uint* values, global uint* out) {
  uint run = get_global_id(0), value = values[run];
  for (uint i = starts[run]; i < starts[run + 1]; i++) out[i] = value;
}
