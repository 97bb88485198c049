// Kernels for raw queues. They need no headers, libraries or hidden arguments.
#define KERNEL extern "C" __attribute__((global)) void
#define ITEM __builtin_amdgcn_workitem_id_x()

constexpr unsigned kBlock = 64;
constexpr unsigned kLdsWords = 80 << 10;

KERNEL squares(unsigned* out) {
  const unsigned i = __builtin_amdgcn_workgroup_id_x() * kBlock + ITEM;
  out[i] = i * i;
}

KERNEL scratch(unsigned* out) {
  volatile unsigned own[500];
  for (unsigned i = 0; i < 500; ++i) own[i] = i * ITEM;
  out[ITEM] = own[499 - ITEM];
}

// Sums what another work-item wrote, over all 320 KiB.
KERNEL lds(unsigned* out) {
  extern __attribute__((shared)) unsigned words[];
  for (unsigned i = ITEM; i < kLdsWords; i += kBlock) words[i] = i;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  unsigned sum = 0;
  for (unsigned i = kBlock - 1 - ITEM; i < kLdsWords; i += kBlock) sum += words[i];
  out[ITEM] = sum;
}

// In a grid of 6 by 4 by 6, each workgroup gives its rank and reads that of its cluster's last.
KERNEL clusters(unsigned* out) {
  const unsigned x = __builtin_amdgcn_workgroup_id_x(), y = __builtin_amdgcn_workgroup_id_y(),
                 z = __builtin_amdgcn_workgroup_id_z();
  unsigned* own = out + 2 * (24 * z + 6 * y + x);
  own[0] = __builtin_amdgcn_cluster_workgroup_flat_id();
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "cluster");
  __builtin_amdgcn_s_cluster_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "cluster");
  own[1] = out[2 * (24 * (z | 1) + 6 * y + x / 3 * 3 + 2)];
}
