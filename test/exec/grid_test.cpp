#include <algorithm>
#include <bit>

#include "test/exec/machine.h"

namespace wavejit {
namespace {

// Adds 1 at ((z * 16 + y) * 64 + x) for the work-item's place in the grid; s6 to s8 are the block.
constexpr const char* kCountWorkItems = R"(
    v_bfe_u32 v1, v0, 0, 10
    v_bfe_u32 v2, v0, 10, 10
    v_bfe_u32 v3, v0, 20, 10
    v_mad_u32_u24 v1, s2, s6, v1
    v_mad_u32_u24 v2, s3, s7, v2
    v_mad_u32_u24 v3, s4, s8, v3
    v_lshl_add_u32 v2, v3, 4, v2
    v_lshl_add_u32 v1, v2, 6, v1
    v_lshlrev_b32 v1, 2, v1
    v_mov_b32 v2, 1
    global_atomic_add_u32 v1, v2, s[0:1]
    s_endpgm)";

TEST_CASE("each work-item of a 3-D grid with partial workgroups runs once") {
  using Block = std::array<uint32_t, 3>;
  const unsigned wave_size = GENERATE(32, 64);
  const Block block = GENERATE(Block{1, 1, 1}, Block{5, 3, 2}, Block{16, 4, 4}, Block{33, 2, 3},
                               Block{64, 16, 1}, Block{2, 1, 40});
  const unsigned threads = GENERATE(1, 3);
  CAPTURE(wave_size, block, threads);
  TestMachine machine(kCountWorkItems, size_t{64} * 16 * 8, wave_size);
  machine.dispatch.grid = {50, 11, 7};
  machine.dispatch.block = block;
  std::ranges::copy(block, &machine.dispatch.state.sgprs[6]);
  machine.Run({.threads = threads});

  size_t wrong = 0;
  for (size_t i = 0; i < machine.buffer.size(); ++i) {
    const bool inside = i % 64 < 50 && i / 64 % 16 < 11 && i / 1024 < 7;
    if (machine.buffer[i] != (inside ? 1 : 0)) ++wrong;
  }
  CHECK(wrong == 0);
}

TEST_CASE("long rows of workgroups, each with a short last one, run alike in both tiers") {
  constexpr uint32_t kWidth = 150 * 64 + 40;
  constexpr uint32_t kRows = 3;
  constexpr uint32_t kPitch = 1 << 14;
  // Adds 1 more than its index to each work-item's dword, but every eighth workgroup leaves early.
  TestMachine machine(R"(
      s_and_b32 s6, s2, 7
      s_cmp_eq_u32 s6, 5
      s_cbranch_scc1 done
      v_lshl_add_u32 v0, s2, 6, v0
      v_lshl_add_u32 v0, s3, 14, v0
      v_lshlrev_b32 v1, 2, v0
      global_load_b32 v2, v1, s[0:1]
      s_waitcnt 0
      v_add3_u32 v2, v2, v0, 1
      global_store_b32 v1, v2, s[0:1]
    done:
      s_endpgm)",
                      size_t{kPitch} * kRows);
  machine.dispatch.grid = {kWidth, kRows, 1};
  machine.dispatch.block = {64, 1, 1};
  std::vector<uint32_t> expected(machine.buffer.size());
  for (uint32_t i = 0; i < expected.size(); ++i) {
    if (i % kPitch < kWidth && i % kPitch / 64 % 8 != 5) expected[i] = i + 1;
  }

  const Tier tier = GENERATE(Tier::kPatterns, Tier::kRegions);
  const unsigned threads = GENERATE(1, 2);
  CAPTURE(tier, threads);
  LaunchControl control;
  CHECK(machine.Run({.threads = threads, .tier = tier, .control = &control}) ==
        kRows * 2 * (132 * 11 + 19 * 4));
  CHECK(control.finished_groups == kRows * 151);
  CHECK(machine.buffer == expected);
}

TEST_CASE("a fault far along a row names its workgroup") {
  TestMachine machine(R"(
      v_lshl_add_u32 v0, s2, 6, v0
      v_lshlrev_b32 v1, 2, v0
      global_store_b32 v1, v0, s[0:1]
      s_endpgm)",
                      77 * 64 + 35);
  machine.SetGroups(400, 64);
  const Fault fault =
      machine.RunToFault({.threads = 1, .tier = GENERATE(Tier::kPatterns, Tier::kRegions)});
  CHECK(fault.workgroup == std::array<uint32_t, 3>{77, 0, 0});
  CHECK(fault.wave == 1);
  CHECK(fault.lane == 3);
}

TEST_CASE("a partial workgroup has only the waves that it needs") {
  TestMachine machine("s_endpgm");
  machine.dispatch.grid = {128 + 33, 1, 1};
  machine.dispatch.block = {128, 1, 1};
  CHECK(machine.Run() == 4 + 2);
}

TEST_CASE("results and instruction counts do not depend on the thread count") {
  constexpr uint32_t kGroups = 101;
  constexpr uint32_t kBlock = 64;
  // Work-item i takes i % 8 + 1 steps of x = 33 * x + i, so every wave loops 8 times.
  TestMachine machine(R"(
      v_lshl_add_u32 v0, s2, 6, v0
      v_and_b32 v1, 7, v0
      v_mov_b32 v2, 0
    again:
      v_lshl_add_u32 v2, v2, 5, v2
      v_add_nc_u32 v2, v2, v0
      v_add_nc_u32 v1, -1, v1
      v_cmpx_le_i32 0, v1
      s_waitcnt 0
      s_cbranch_execnz again
      s_mov_b32 exec_lo, -1
      v_lshlrev_b32 v0, 2, v0
      global_store_b32 v0, v2, s[0:1]
      s_endpgm)",
                      size_t{kGroups} * kBlock);
  machine.SetGroups(kGroups, kBlock);
  std::vector<uint32_t> expected(machine.buffer.size());
  for (uint32_t i = 0; i < expected.size(); ++i) {
    for (uint32_t step = 0; step <= i % 8; ++step) expected[i] = (33 * expected[i]) + i;
  }

  for (const unsigned threads : {1, 2, 7, 0, 1}) {
    CAPTURE(threads);
    std::ranges::fill(machine.buffer, 0);
    LaunchControl control;
    CHECK(machine.Run({.threads = threads, .control = &control}) == kGroups * 2 * (3 + 8 * 6 + 4));
    CHECK(control.finished_groups == kGroups);
    CHECK(std::ranges::equal(machine.buffer, expected));
  }
}

TEST_CASE("global atomics from many threads lose no update") {
  TestMachine machine(R"(
      v_mov_b32 v1, 0
      v_mov_b32 v2, 1
      v_mov_b32 v3, 1.0
      global_atomic_add_u32 v1, v2, s[0:1]
      global_atomic_add_f32 v1, v3, s[0:1] offset:4
      s_endpgm)");
  machine.SetGroups(4096, 64);
  machine.Run({.threads = 4});
  CHECK(machine.buffer[0] == 4096 * 64);
  CHECK(std::bit_cast<float>(machine.buffer[1]) == 4096.0F * 64);
}

TEST_CASE("a workgroup does not see the registers or the MODE of the one before") {
  TestMachine machine(R"(
      s_getreg_b32 s10, hwreg(HW_REG_MODE)
      s_addc_u32 s10, s10, s20
      v_add3_u32 v1, s10, vcc_lo, v9
      v_lshlrev_b32 v2, 2, s2
      global_store_b32 v2, v1, s[0:1]
      s_mov_b32 s20, 5
      s_mov_b32 vcc_lo, 5
      v_mov_b32 v9, 5
      s_round_mode 3
      s_cmp_eq_u32 0, 0
      s_mov_b32 exec_lo, 0
      s_endpgm)");
  machine.SetGroups(64, 32);
  machine.Run({.threads = 1});
  CHECK(machine.buffer == std::vector<uint32_t>(64, kDefaultMode));
}

TEST_CASE("a dispatch that the target cannot take is an error") {
  TestMachine machine("s_endpgm");
  SECTION("too many work-items") { machine.SetGroups(1, 1025); }
  SECTION("an empty workgroup") { machine.dispatch.block[1] = 0; }
  SECTION("too much LDS") { machine.dispatch.lds_bytes = machine.target.lds_bytes + 1; }
  CHECK_FALSE(machine.executor.Launch(machine.program, machine.dispatch, {}).ok());
}

}  // namespace
}  // namespace wavejit
