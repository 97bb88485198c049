#include <sys/mman.h>

#include <numeric>

#include "absl/cleanup/cleanup.h"
#include "test/exec/machine.h"

namespace wavejit {
namespace {

constexpr size_t kPageBytes = 4096;

struct GuardedLoad {
  const char* code;  // Loads v1 from the 40 bytes at s[6:7], which count from 0.
  uint32_t first_lane;
};

constexpr GuardedLoad kGuardedLoads[] = {
    {R"(v_cmpx_gt_u32 10, v0
        v_lshlrev_b32 v2, 2, v0
        global_load_b32 v1, v2, s[6:7])",
     0x03020100},
    {R"(v_and_b32 v2, 16, v0
        v_lshlrev_b32 v2, 4, v2
        s_mov_b32 exec_lo, 1
        global_load_b32 v1, v2, s[6:7])",
     0x03020100},
    {R"(v_mul_u32_u24 v2, v0, v0
        v_and_b32 v2, 31, v2
        v_sub_nc_u32 v2, 39, v2
        global_load_u8 v1, v2, s[6:7])",
     39},
    {R"(s_cmp_lg_u32 s2, 0
        s_cbranch_scc1 done
        s_lshl_b32 s8, s2, 6
        s_load_b32 s8, s[6:7], s8
        s_waitcnt 0
        v_mov_b32 v1, s8)",
     0x03020100},
    {R"(v_and_b32 v2, 5, v0
      again:
        global_load_u8 v1, v2, s[6:7]
        v_add_nc_u32 v2, 1, v2
        s_add_u32 s8, s8, 1
        s_cmp_lt_u32 s8, 35
        s_cbranch_scc1 again)",
     34},
};

TEST_CASE("of trusted memory, only what an active lane names is read") {
  auto* pages = static_cast<uint8_t*>(
      mmap(nullptr, 2 * kPageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  const absl::Cleanup unmap = [&] { munmap(pages, 2 * kPageBytes); };
  uint8_t* guard = pages + kPageBytes;
  REQUIRE(mprotect(guard, kPageBytes, PROT_NONE) == 0);
  std::iota(guard - 40, guard, 0);
  const auto address = reinterpret_cast<uintptr_t>(guard - 40);

  const GuardedLoad& load = kGuardedLoads[GENERATE(0, 1, 2, 3, 4)];
  const Tier tier = GENERATE(Tier::kPatterns, Tier::kRegions);
  CAPTURE(load.code, tier);
  TestMachine machine(std::string(load.code) + R"(
      v_lshlrev_b32 v0, 2, v0
      s_waitcnt 0
      global_store_b32 v0, v1, s[0:1]
    done:
      s_endpgm)");
  machine.memory.TrustHostAddresses();
  machine.dispatch.state.sgprs[6] = address;
  machine.dispatch.state.sgprs[7] = address >> 32;
  machine.SetGroups(4, 32);
  machine.Run({.threads = 1, .tier = tier});
  CHECK(machine.buffer[0] == load.first_lane);
}

}  // namespace
}  // namespace wavejit
