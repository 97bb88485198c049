#include "lib/machine/memory_port.h"
#include "test/exec/machine.h"

namespace wavejit {
namespace {

constexpr uint64_t kMostInstructions = 20'000'000;

struct SyncMachine : TestMachine {
  SyncMachine(const std::string& assembly, size_t dwords)
      : TestMachine(assembly, dwords, 64, "gfx90a") {
    auto* bytes = reinterpret_cast<uint8_t*>(resources.data());
    REQUIRE(memory.Map({kWaveSyncAperture, sizeof resources, bytes}, "wave sync").ok());
    dispatch.is_cooperative = true;
  }

  std::array<uint32_t, 64> resources = {};
};

LaunchOptions EachWay() {
  return {.threads = GENERATE(1U, 3U), .tier = GENERATE(Tier::kPatterns, Tier::kRegions)};
}

TEST_CASE("a cooperative grid passes barriers together, however much memory its waves may take") {
  constexpr uint32_t kGroups = 100;
  // Three times, each wave counts itself, and adds up the count that it then sees.
  SyncMachine machine(R"(
      s_mov_b64 exec, 1
      v_mov_b32 v1, 1
      v_mov_b32 v2, 99
    again:
      global_atomic_add v0, v1, s[0:1]
      ds_gws_barrier v2 offset:5 gds
      global_load_dword v3, v0, s[0:1] glc
      ds_gws_barrier v2 offset:5 gds
      v_add_u32 v4, v4, v3
      s_add_u32 s6, s6, 1
      s_cmp_lt_u32 s6, 3
      s_cbranch_scc1 again
      v_lshlrev_b32 v0, 2, s2
      global_store_dword v0, v4, s[0:1] offset:4
      s_endpgm)",
                      1 + kGroups);
  machine.resources[5] = kGroups - 1;
  machine.SetGroups(kGroups, 64);
  machine.dispatch.scratch_bytes = kMaxScratchBytes;
  LaunchOptions options = EachWay();
  if (options.threads == 1) options.max_instructions = kMostInstructions;
  machine.Run(options);
  std::vector<uint32_t> expected(1 + kGroups, (1 + 2 + 3) * kGroups);
  expected[0] = 3 * kGroups;
  CHECK(machine.buffer == expected);
}

TEST_CASE("a semaphore of global wave sync holds waves until it is raised or releases all") {
  // The last workgroup starts once the others wait.
  const std::string signal = GENERATE("ds_gws_sema_br v2 gds", "ds_gws_sema_release_all gds");
  SyncMachine machine(R"(
      s_mov_b64 exec, 1
      v_mov_b32 v2, 4
      s_cmp_eq_u32 s2, 4
      s_cbranch_scc1 last
      ds_gws_sema_p gds
      global_load_dword v3, v0, s[0:1] glc
      global_atomic_add v0, v3, s[0:1] offset:4
      s_endpgm
    last:
      global_store_dword v0, v2, s[0:1]
      )" + signal + "\ns_endpgm",
                      2);
  machine.SetGroups(5, 64);
  const Tier tier = GENERATE(Tier::kPatterns, Tier::kRegions);
  machine.Run({.threads = 1, .tier = tier, .max_instructions = kMostInstructions});
  CHECK(machine.buffer == std::vector<uint32_t>{4, 16});
  CHECK((machine.resources[0] & 0xffff) == 0);
}

TEST_CASE("global wave sync is a fault in an ordinary launch") {
  TestMachine machine("ds_gws_barrier v0 gds\ns_endpgm", 1, 64, "gfx90a");
  CHECK(machine.RunToFault(EachWay()).cause == "global wave sync needs a cooperative launch");
}

}  // namespace
}  // namespace wavejit
