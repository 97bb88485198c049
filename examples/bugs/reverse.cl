// Reverses each workgroup's numbers. It lacks a barrier, for docs/checking.md to find.
kernel void reverse(global int* out) {
  local int tile[64];
  int i = get_local_id(0);
  tile[i] = get_global_id(0);
  out[get_global_id(0)] = tile[63 - i];
}
