// Divergent 64-bit integer loops: the length of each number's Collatz sequence.
kernel void collatz(global uint* out) {
  uint i = get_global_id(0), steps = 0;
  for (ulong n = i + 1; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  out[i] = steps;
}
