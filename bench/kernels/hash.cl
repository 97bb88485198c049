// Integer hashing: multiplies, rotations and shifts, with almost no memory traffic.
kernel void hash(global uint* out, uint seed, uint rounds) {
  uint i = get_global_id(0), h = seed;
  for (uint round = 0; round < rounds; round++) {
    h ^= rotate((i + round) * 0xcc9e2d51u, 15u) * 0x1b873593u;
    h = rotate(h, 13u) * 5 + 0xe6546b64u;
    h ^= h >> 16;
  }
  out[i] = h;
}
