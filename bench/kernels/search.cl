// Dependent loads: a binary search of a sorted table for each key.
kernel void search(global const uint* table, global const uint* keys, global uint* out, uint n) {
  uint i = get_global_id(0), key = keys[i], low = 0, high = n;
  while (low < high) {
    uint middle = (low + high) / 2;
    if (table[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[i] = low;
}
