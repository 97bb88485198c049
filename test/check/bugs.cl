// Tests find a line by the comment at its end.
kernel void no_barrier(global int* out) {
  local int shared[128];
  int i = get_local_id(0);
  shared[i] = i;             // lds write
  out[i] = shared[127 - i];  // lds read
}

kernel void same_cell(global int* out) {
  if (get_local_id(0) == 3) out[5] = get_group_id(0);
}

kernel void own_bytes(global char* out) {
  if (get_local_id(0) == 0) out[get_group_id(0)] = 1;
}

kernel void atomic_and_plain(global int* out) {
  if (get_group_id(0) == 0) atomic_inc(out);
  else out[1] = out[0];
}

// The last workgroup to arrive adds up the others' results.
kernel void last_sums(global int* out) {
  local int is_last;
  if (get_local_id(0) == 127) out[2 + get_group_id(0)] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) is_last = atomic_inc(out) == get_num_groups(0) - 1;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (is_last && get_local_id(0) == 70) out[1] = out[2] + out[3] + out[4] + out[5];
}

kernel void writes_after_release(global int* out) {
  if (get_local_id(0) != 0) return;
  if (atomic_inc(out) == 0) out[1] = 1;
  else out[2 + get_group_id(0)] = out[1];
}

#define HALF_WRITTEN_LDS                                 \
  local int shared[128];                                 \
  int i = get_local_id(0);                               \
  if (i < 100) shared[i] = i;                            \
  barrier(CLK_LOCAL_MEM_FENCE);                          \
  int value = ((volatile local int*)shared)[i];          \
  out += get_group_id(0) * 128;

kernel void unwritten_output(global int* out) {
  HALF_WRITTEN_LDS
  out[i] = value + 1;
}
kernel void unwritten_address(global int* out) {
  HALF_WRITTEN_LDS
  out[value & 127] = 1;
}
kernel void unwritten_branch(global int* out) {
  HALF_WRITTEN_LDS
  if (value > 5) out[i] = 1;
}
kernel void unwritten_atomic(global int* out) {
  HALF_WRITTEN_LDS
  atomic_add(out + i % 2, value);
}
kernel void unwritten_unused(global int* out) {
  HALF_WRITTEN_LDS
  out[i] = i < 100 ? value : 0;
}
kernel void unwritten_scratch(global int* out) {
  volatile int values[64];
  values[out[0]] = 1;
  out[1 + get_global_id(0)] = values[out[0] + 1];
}

kernel void spins_before_barrier(global int* out) {
  volatile local int flag;
  if (get_local_id(0) == 0) flag = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  while (get_local_id(0) >= 64 && flag == 0) {
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // stuck
  flag = 1;
}

kernel void spins_on_global(volatile global int* out) {
  while (get_local_id(0) >= 64 && out[0] == 0) {
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[0] = 1;
}

kernel void waits_for_last_group(volatile global int* out) {
  if (get_group_id(0) == get_num_groups(0) - 1) out[0] = 1;
  while (get_local_id(0) == 0 && out[0] == 0) {
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void strided(global int* out) {
  volatile local int shared[1024];
  if (get_local_id(0) < 16) shared[get_local_id(0) * 32] = 1;  // conflicts
}

kernel void reads_then_writes(global int* out) {
  local int shared[128];
  int i = get_local_id(0);
  shared[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared[i % 32 + 96];
  if (i == 100) shared[i] = 0;
}

// Only the last workgroup writes what all have read, and its own reads come before a barrier.
kernel void last_overwrites(global int* out) {
  int value = out[get_local_id(0) * 7 % 128];
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_group_id(0) == 3 && get_local_id(0) == 9) out[70] = value + 1;
  out[128 + get_global_id(0)] = value;
}

kernel void overlapping_rows(global int* out) {
  ((global int4*)out)[get_group_id(0) * 125 + get_local_id(0)] = get_group_id(0) + 1;
}

kernel void swap_loop(global int* out) {
  int seen = out[0], before;
  do {
    before = seen;
    seen = atomic_cmpxchg(out, before, before * 3 + 1);
  } while (seen != before);
}

kernel void waits_in_lds(global int* out) {
  local int shared[2];
  if (get_local_id(0) == 0) shared[0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 127) {
    shared[1] = get_group_id(0);
    __atomic_store_n(shared, 1, __ATOMIC_RELEASE);
  } else if (get_local_id(0) == 0) {
    while (__atomic_load_n(shared, __ATOMIC_ACQUIRE) == 0) __builtin_amdgcn_s_sleep(1);
    out[get_group_id(0)] = shared[1];
  }
}

kernel void neighbouring_bytes(global char* out) {
  uint group = get_group_id(0);
  if (get_local_id(0) != 0) return;
  if (group == 5) out[3] = 1;
  else out[64 + group] = out[group == 2 ? 3 : 2];
}

kernel void alternate_bytes(global char* out) {
  out[4 * get_local_id(0) + get_group_id(0)] += get_group_id(0) + 1;
}

kernel void same_values(global int* out) {
  local volatile int cells[32];
  uint i = get_local_id(0);
  if (i < 64) cells[i % 32] = i % 32 + 1;
  else cells[31 - i % 32] = 32 - i % 32;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i % 32] = cells[i % 32];
}

kernel void one_value_differs(global int* out) {
  out[get_local_id(0) % 32] = get_global_id(0) == 300 ? 2 : 1;
}

// As Triton does, every wave loads, and only the store is masked.
int loaded(global int* from) {
  int value = *from;
  __asm__ volatile("" : "+v"(value));
  return value;
}

kernel void spare_waves(global int* out) {
  uint i = get_local_id(0);
  int x = loaded(out + i % 64);
  if (i < 64) out[i] = x + 1;
}

kernel void wraps_round(global int* out) {
  uint i = get_global_id(0);
  int x = loaded(out + (i + 400) % 500);
  if (i >= 12) out[(i + 400) % 500] = x + 1;
}

kernel void spare_lane_uses(global int* out) {
  uint i = get_local_id(0);
  int x = loaded(out + i % 64);
  if (i < 64 || i == 100) out[i] = x + 1;
}

kernel void overwritten_in_some_lanes(global int* out) {
  uint i = get_local_id(0);
  int x = loaded(out + i % 64);
  if (i % 2 == 0) __asm__ volatile("v_mov_b32 %0, 7" : "=v"(x));
  out[i] = x + 1;
}

kernel void spare_wave_branches(global int* out) {
  uint i = get_local_id(0);
  if (loaded(out + i % 64) == 0) out[i] = 1;
}

// The spare waves' value picks a path and crosses lanes, and still reaches no store of theirs.
kernel void spare_waves_diverge(global int* out) {
  uint i = get_local_id(0);
  int x = loaded(out + i % 64);
  if (x > 5) __asm__ volatile("v_not_b32 %0, %0" : "+v"(x));
  else __asm__ volatile("v_bfrev_b32 %0, %0" : "+v"(x));
  if (__builtin_amdgcn_readfirstlane(x) > 9) __asm__ volatile("v_not_b32 %0, %0" : "+v"(x));
  __asm__ volatile("" : "+v"(i));
  if (i < 64) out[i] = x + 1;
}

kernel void spare_lane_spreads(global int* out) {
  uint i = get_local_id(0);
  int x = __builtin_amdgcn_readfirstlane(loaded(out + (i == 64 ? 0 : i)));
  if (i == 0 || i == 70) out[i] = x + 1;
}

kernel void spare_wave_branches_as_one(global int* out) {
  uint i = get_local_id(0);
  if (__builtin_amdgcn_readfirstlane(loaded(out + i % 64)) == 0) out[i] = 1;
}

// The swap works on the whole dword, which the compiler loads again.
kernel void swap_loop_on_halves(global int* out) {
  global ushort* half_word = (global ushort*)out + get_global_id(0) % 8;
  ushort seen = *half_word;
  while (!__scoped_atomic_compare_exchange_n(half_word, &seen, seen * 3 + 1, false, __ATOMIC_RELAXED,
                                             __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)) {
  }
}

kernel void atomic_stores(global int* out) {
  __scoped_atomic_store_n(out, get_global_id(0), __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

kernel void atomic_and_plain_stores(global int* out) {
  atomic_stores(out);
  if (get_global_id(0) == 200) out[get_local_id(0) - 72] = -1;
}

typedef struct { char tag; short small; int key; ushort last; } Narrow;
typedef struct { long key; int value; } Wide;

kernel void copies_padding(global int* out) {
  local Narrow narrow[128];
  local Wide wide[128];
  uint i = get_local_id(0), to = get_global_id(0);
  narrow[i].tag = narrow[i].small = narrow[i].key = narrow[i].last = i;
  wide[i].key = wide[i].value = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  ((global Narrow*)out)[to] = narrow[127 - i];
  ((global Wide*)(out + 2048))[to] = wide[127 - i];
}

kernel void copies_unwritten_member(global int* out) {
  local Wide wide[128];
  uint i = get_local_id(0);
  wide[i].value = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  ((global Wide*)out)[get_global_id(0)] = wide[127 - i];
}

kernel void past_lds(global int* out) {
  local int cells[130];
  uint i = get_local_id(0);
  cells[i + (get_group_id(0) >= 700 ? 3 : 0)] = i;  // past lds
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_group_id(0) == 0) out[i] = cells[127 - i];
}
