// Divergence, calls and private memory. Each function gives one column of the output.
#define NOINLINE __attribute__((noinline))

static uint nested_branches(uint x, uint y, global const uint* in) {
  if (x & 1) {
    if (y & 2) return in[x % 64];
    x += in[y % 64];
  } else if (x % 3 == 0 && in[y % 32] > y) {
    x ^= y;
  } else if (x == y) {
    return in[7];  // No lane comes here.
  }
  return x * 3;
}

static uint loops_with_exits(uint x, uint y) {
  uint sum = 0;
  for (uint i = 0; i < x % 13; i++) {
    if ((y >> i) & 1) continue;
    uint j = 0;
    do {
      sum = sum * 31 + j;
      if (sum % 17 == 0) break;
      if (sum % 101 == 0) return ~sum;
    } while (++j < y % 7);
  }
  return sum;
}

static uint switches(uint x, uint y) {
  for (int round = 0; round < 4; round++) {
    switch (x % 11) {
      case 0: x += y;  // Falls through.
      case 1: x ^= x >> 7; break;
      case 2: case 3: x = x / (y | 1) + 5; break;
      case 5: continue;
      case 7: return x - y;
      case 9: x = rotate(x, y); break;
      default: x = x * 5 + 1;
    }
    y += x;
  }
  return x ^ y;
}

static uint irreducible_loop(uint x, uint y) {
  uint fuel = y % 9;
  if (x & 4) goto second;
first:
  x = x * 7 + 1;
second:
  x ^= x >> 3;
  if (fuel-- > 0) goto first;
  return x;
}

typedef struct {
  uchar tag;
  ulong wide;
  short parts[19];
} Record;

NOINLINE static Record make_record(uint x) {
  Record record = {x, (ulong)x * x, {0}};
  for (uint i = 0; i < x % 20; i++) record.parts[i] = x >> i;
  return record;
}

NOINLINE static uint fold_record(Record record, uint y) {
  record.parts[y % 19] ^= 1;
  return record.tag + (record.wide >> 20) + record.parts[y % 19] + record.parts[3];
}

NOINLINE static uint leaf(uint x, uint* total) {
  *total += x;
  return x % 5 ? x * 9 : x >> 2;
}

NOINLINE static uint caller(uint x, uint y) {
  uint total = y;
  for (uint i = 0; i < y % 4; i++) x = leaf(x, &total) + i;
  return x + leaf(y, &total) + total;
}

// More arguments than there are argument registers.
NOINLINE static uint on_the_stack(uint16 a, uint16 b, uint16 c, char d) {
  uint16 sum = a * b + c;
  return sum.s0 + sum.s7 * sum.sf + sum.sa + d;
}

#define PRIVATE_ARRAY(T, N)                                  \
  static uint array_of_##N##_##T(uint x, uint y) {           \
    T items[N];                                              \
    _Pragma("unroll 4") \
    for (uint i = 0; i < N; i++) items[i] = x * (i + 1) + y; \
    for (uint i = 0; i < 5; i++) {                           \
      items[(x >> i) % N] ^= items[(y >> i) % N] >> 1;       \
    }                                                        \
    return items[y % N] ^ (items[x % N] >> 3);               \
  }
PRIVATE_ARRAY(uint, 4)
PRIVATE_ARRAY(uint, 16)
PRIVATE_ARRAY(uint, 300)
PRIVATE_ARRAY(char, 277)
PRIVATE_ARRAY(uchar, 290)
PRIVATE_ARRAY(short, 170)
PRIVATE_ARRAY(ushort, 181)
PRIVATE_ARRAY(ulong, 70)

kernel void control(global const uint* in, global uint* out) {
  uint i = get_global_id(0), x = in[i], y = in[i + 1000], uniform = in[get_group_id(0)];
  out += i * 64;
  *out++ = nested_branches(x, y, in);
  *out++ = loops_with_exits(x, y);
  *out++ = loops_with_exits(uniform, in[9]);
  *out++ = switches(x, y);
  *out++ = switches(uniform, in[9]);
  *out++ = irreducible_loop(x, y);
  *out++ = fold_record(make_record(x), y);
  *out++ = x & 8 ? caller(x, y) : 0;
  *out++ = on_the_stack(vload16(i, in), vload16(i + 1, in), vload16(i + 2, in), x);
  *out++ = array_of_4_uint(x, y);
  *out++ = array_of_16_uint(x, y);
  *out++ = array_of_16_uint(uniform, in[9]) + x;
  *out++ = array_of_300_uint(x, y);
  *out++ = array_of_277_char(x, y);
  *out++ = array_of_290_uchar(x, y);
  *out++ = array_of_170_short(x, y);
  *out++ = array_of_181_ushort(x, y);
  *out++ = array_of_70_ulong(x, y);
  if (y % 3 == 0) return;
  *out = 1;
}
