// Kernels for gfx1250's clusters and named barriers. They need no headers or libraries.
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define KERNEL extern "C" __attribute__((global)) void
#define ITEM __builtin_amdgcn_workitem_id_x()
#define ITEMS __builtin_amdgcn_workgroup_size_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define XYZ(name) \
  __builtin_amdgcn_##name##_x(), __builtin_amdgcn_##name##_y(), __builtin_amdgcn_##name##_z()

__device__ void write_ids(unsigned* out) {
  const unsigned ids[] = {XYZ(workgroup_id),
                          XYZ(cluster_id),
                          XYZ(cluster_workgroup_id),
                          XYZ(cluster_workgroup_max_id),
                          __builtin_amdgcn_cluster_workgroup_flat_id(),
                          __builtin_amdgcn_cluster_workgroup_max_flat_id()};
  const unsigned columns = __builtin_amdgcn_grid_size_x() / ITEMS;
  const unsigned rows = __builtin_amdgcn_grid_size_y();
  out += 14 * ((ids[2] * rows + ids[1]) * columns + ids[0]);
  if (ITEM == 0)
    for (int i = 0; i < 14; ++i) out[i] += ids[i];
}

KERNEL ids(unsigned* out) { write_ids(out); }
KERNEL __attribute__((cluster_dims(3, 2, 2))) fixed_ids(unsigned* out) { write_ids(out); }

__device__ void sync_cluster() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "cluster");
  __builtin_amdgcn_s_cluster_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "cluster");
}

// The first `ring` workgroups of each cluster pass their rows round. The others end at once.
KERNEL pass_round(unsigned* rows, unsigned ring, int steps, int syncs_again) {
  const unsigned rank = __builtin_amdgcn_cluster_workgroup_flat_id();
  if (rank >= ring) return;
  unsigned* first = rows + (GROUP - rank) * ITEMS + ITEM;
  for (int step = 0; step < steps; ++step) {
    const unsigned next = first[(rank + 1) % ring * ITEMS];
    sync_cluster();
    first[rank * ITEMS] = 3 * next + step;
    if (syncs_again) sync_cluster();
  }
}

KERNEL one_never_signals() {
  if (__builtin_amdgcn_cluster_workgroup_flat_id() != 1) __builtin_amdgcn_s_barrier_signal(-3);
  __builtin_amdgcn_s_barrier_wait(-3);
}

// Each cluster waits for the next, so all must be resident.
KERNEL chain(unsigned* flags) {
  const unsigned cluster = __builtin_amdgcn_cluster_id_x();
  const bool leads = __builtin_amdgcn_cluster_workgroup_flat_id() == 0;
  unsigned seen = 0;
  while (leads && seen == 0) seen = __atomic_load_n(&flags[cluster + 1], __ATOMIC_ACQUIRE);
  sync_cluster();
  if (leads) __atomic_store_n(&flags[cluster], seen + 1, __ATOMIC_RELEASE);
}

KERNEL multicast(int* source, int* out, int mask) {
  auto* own = (__attribute__((address_space(1))) int*)source + ITEM;
  out[GROUP * ITEMS + ITEM] = __builtin_amdgcn_cluster_load_b32(own, 0, mask);
}

__shared__ __amdgpu_named_workgroup_barrier_t full, empty;

__device__ void sync_group() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__device__ void signal(__amdgpu_named_workgroup_barrier_t* barrier) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier_signal_var(barrier, 3);
}

__device__ void wait() {
  __builtin_amdgcn_s_barrier_wait(1);
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// Wave 2 feeds waves 0 and 1 through LDS, while wave 3 waits for them at the workgroup's barrier.
KERNEL pipeline(const unsigned* in, unsigned* out, int steps, int signals_early) {
  __shared__ unsigned slot[32], sums[64];
  const unsigned wave = __builtin_amdgcn_readfirstlane(ITEM / 32), lane = ITEM % 32;
  if (wave == 2) __builtin_amdgcn_s_barrier_join(&empty);
  if (wave < 2) __builtin_amdgcn_s_barrier_join(&full);
  sync_group();
  if (wave == 2) {
    for (int step = 0; step < steps; ++step) {
      signal(&empty);
      wait();
      if (signals_early) signal(&full);
      slot[lane] = in[(GROUP * steps + step) * 32 + lane];
      if (!signals_early) signal(&full);
    }
  } else if (wave < 2) {
    unsigned sum = 0;
    for (int step = 0; step < steps; ++step) {
      signal(&empty);
      signal(&full);
      wait();
      sum += slot[lane] * (step + wave);
    }
    sums[ITEM] = sum;
  }
  sync_group();
  if (wave == 3) out[GROUP * 32 + lane] = sums[lane] + sums[32 + lane];
}
