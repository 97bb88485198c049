// A search for a string, whose loop mostly ends in its first or second trip.
kernel void match(global const uchar* text, global const uchar* wanted, global uint* found,
                  uint length) {
  uint start = get_global_id(0), i = 0;
  while (i < length && text[start + i] == wanted[i]) i++;
  found[start] = i == length;
}
