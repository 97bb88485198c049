// Each wave of 32 makes the accesses that its script lists, with a barrier after every second one.
kernel void scripted(global const int4* script, global uchar* memory, global uint* sums, int steps,
                     int delay) {
  local uint4 tile[512];
  int wave = get_global_id(0) / 32, lane = get_global_id(0) % 32;
  uint sum = lane;
  for (int i = 0; i < delay; ++i) sum = sum * sum + 1;
  for (int step = 0; step < steps; ++step) {
    int4 access = script[wave * steps + step];
    int at = access.y + lane * access.z;
    uint value = access.w * 0x01010101u;
#define CASES(first, space, base)                                         \
  case first: sum += *(space uchar*)(base + at); break;                   \
  case first + 1: sum += *(space uint*)(base + at); break;                \
  case first + 2: {                                                       \
    uint4 all = *(space uint4*)(base + at);                               \
    sum += all.x * all.y + all.z * all.w;                                 \
    break;                                                                \
  }                                                                       \
  case first + 3: *(space uchar*)(base + at) = value; break;              \
  case first + 4: *(space uint*)(base + at) = value; break;               \
  case first + 5: *(space uint4*)(base + at) = (uint4)value; break;
    switch (access.x) {
      CASES(0, global, memory)
      CASES(6, local, (local uchar*)tile)
    }
    if (step % 2 == 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  sums[get_global_id(0)] = sum;
}

// Each workgroup is long enough for another thread to take the next.
#define LONG(name, body)                                  \
  kernel void name(global uint* out) {                    \
    uint group = get_group_id(0), i = get_local_id(0);    \
    uint sum = out[1024 + i];                             \
    for (int k = 0; k < 300000; ++k) sum = sum * sum + 1; \
    out[2048 + get_global_id(0)] = sum;                   \
    body;                                                 \
  }

LONG(same_value, ((global uint2*)out)[i] = (uint2)(i, sum))
LONG(other_values, ((global uint2*)out)[i] = (uint2)(i, group))
LONG(atomics, atomic_add(out, i))
LONG(atomic_and_store, if (group == 0) out[i] = 1; else atomic_add(out + i, 1))
LONG(late_store, if (group == 1) out[1024 + i] = sum)
LONG(ticket, if (atomic_inc(out) == 63) out[1] = out[2048] + out[2048 + 32])
