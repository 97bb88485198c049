#include <algorithm>
#include <numeric>
#include <random>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>

#include "check.h"

constexpr size_t kCount = 100'003;

// rocPRIM is called once for the size of its scratch memory, and again to work.
template <typename Call>
void Twice(Call call) {
  size_t bytes = 0;
  HIP(call(nullptr, bytes));
  HIP(call(Allocate<char>(bytes), bytes));
}

int main() {
  std::vector<unsigned> keys(kCount), sums(kCount);
  std::generate(keys.begin(), keys.end(), std::mt19937(1));
  unsigned* in = Allocate<unsigned>(kCount);
  unsigned* out = Allocate<unsigned>(kCount);
  HIP(hipMemcpy(in, keys.data(), sizeof(unsigned) * kCount, hipMemcpyHostToDevice));

  std::partial_sum(keys.begin(), keys.end(), sums.begin());
  Twice([&](void* room, size_t& size) {
    return rocprim::inclusive_scan(room, size, in, out, kCount);
  });
  CHECK(Download(out, kCount) == sums);
  Twice([&](void* room, size_t& size) { return rocprim::reduce(room, size, in, out, kCount); });
  CHECK(Download(out, 1)[0] == sums.back());
  std::sort(keys.begin(), keys.end());
  Twice([&](void* room, size_t& size) {
    return rocprim::radix_sort_keys(room, size, in, out, kCount);
  });
  CHECK(Download(out, kCount) == keys);
  std::puts("done");
}
