// Kernels that are hard to capture. With an argument, the last one overruns its buffer.
#include "check.h"

struct Node {
  Node* next;
  unsigned value;
};

// Only pointers within memory lead to the nodes, which lie far apart in a large allocation.
__global__ void follow(Node* const* head, unsigned* sums) {
  const unsigned lane = __builtin_amdgcn_workitem_id_x();
  for (const Node* node = *head; node != nullptr; node = node->next) {
    sums[lane] += node->value * lane;
  }
}

__global__ void chain(Node** head, Node* nodes, size_t step) {
  for (unsigned i = 0; i < 4; ++i) {
    nodes[i * step] = {i < 3 ? &nodes[(i + 1) * step] : nullptr, 1U << (4 * i)};
  }
  *head = nodes;
}

__global__ void tick(unsigned long long* time) { *time = __builtin_readsteadycounter(); }

template <int...>
__global__ void long_name(unsigned* out) {
  *out = 1;
}
template <int... kNumbers>
void LaunchLongNames(unsigned* out, std::integer_sequence<int, kNumbers...>) {
  long_name<kNumbers..., 1><<<1, 1>>>(out);
  long_name<kNumbers..., 2><<<1, 1>>>(out);
}

__global__ void odd(unsigned* out) asm("../odd/%s.$(x)");
__global__ void odd(unsigned* out) { *out = 2; }

__global__ void greet_host(volatile int* flags) {
  flags[0] = 1;
  while (flags[1] == 0) {
  }
}

__global__ void stray(char* bytes, size_t at) { bytes[at] = 1; }

int main(int argc, char**) {
  constexpr size_t kBytes = size_t{1} << 30;
  Node* nodes = nullptr;
  HIP(hipMalloc(&nodes, kBytes));
  Node** head = Allocate<Node*>(1);
  unsigned* sums = Allocate<unsigned>(64);
  chain<<<1, 1>>>(head, nodes, kBytes / sizeof(Node) / 4);
  for (int i = 0; i < 2; ++i) follow<<<1, 64>>>(head, sums);
  CHECK(Download(sums, 64)[3] == 2 * 3 * 0x1111);
  tick<<<1, 1>>>(Allocate<unsigned long long>(1));
  LaunchLongNames(sums, std::make_integer_sequence<int, 100>());
  odd<<<1, 1>>>(sums);
  int* flags = nullptr;
  HIP(hipHostMalloc(&flags, 2 * sizeof(int)));
  flags[0] = flags[1] = 0;
  greet_host<<<1, 1>>>(flags);
  while (__atomic_load_n(flags, __ATOMIC_ACQUIRE) == 0) std::ignore = hipStreamQuery(nullptr);
  __atomic_store_n(flags + 1, 1, __ATOMIC_RELEASE);
  if (argc > 1) stray<<<1, 1>>>(reinterpret_cast<char*>(nodes), kBytes + 8);
  HIP(hipDeviceSynchronize());
}
