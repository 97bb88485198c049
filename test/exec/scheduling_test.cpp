#include <bit>

#include "absl/strings/str_format.h"
#include "test/exec/machine.h"

namespace wavejit {
namespace {

// Turns a test that would hang into one that fails.
constexpr uint64_t kPatience = 200'000'000;

TEST_CASE("barriers order the waves of a workgroup") {
  const unsigned wave_size = GENERATE(32, 64);
  const unsigned threads = GENERATE(1, 2);
  // Five times, each work-item takes the value of the one 65 places on.
  TestMachine machine(R"(
      v_lshl_add_u32 v1, s2, 8, v0
      v_lshlrev_b32 v4, 2, v1
      v_lshlrev_b32 v2, 2, v0
      v_add_nc_u32 v3, 260, v2
      v_and_b32 v3, 1023, v3
    again:
      ds_store_b32 v2, v1
      s_barrier
      ds_load_b32 v1, v3
      s_barrier
      s_add_u32 s6, s6, 1
      s_cmp_lt_u32 s6, 5
      s_cbranch_scc1 again
      global_store_b32 v4, v1, s[0:1]
      s_endpgm)",
                      size_t{6} * 256, wave_size);
  machine.SetGroups(6, 256);
  machine.dispatch.lds_bytes = 1024;
  machine.Run({.threads = threads});
  std::vector<uint32_t> expected(machine.buffer.size());
  for (uint32_t i = 0; i < expected.size(); ++i) expected[i] = (i & ~255U) | ((i + 5 * 65) & 255);
  CHECK(machine.buffer == expected);
}

TEST_CASE("a barrier does not wait for waves that have ended") {
  const uint32_t leavers = GENERATE(0b0001, 0b1000, 0b0110, 0b1110);
  const bool after_a_barrier = GENERATE(false, true);
  CAPTURE(leavers, after_a_barrier);
  // The waves that stay count their lanes, and each then reports the total.
  TestMachine machine(absl::StrFormat(R"(
      v_mov_b32 v2, 1
      ds_store_b32 v1, v1
      s_barrier
      %s
      s_bitcmp1_b32 %d, s5
      s_cbranch_scc1 end
      ds_add_u32 v1, v2
      s_barrier
      ds_load_b32 v2, v1
      v_lshlrev_b32 v1, 2, s5
      global_store_b32 v1, v2, s[0:1]
    end:
      s_endpgm)",
                                      after_a_barrier ? "s_barrier" : "s_sleep 1", leavers),
                      4);
  machine.SetGroups(1, 128);
  machine.dispatch.lds_bytes = 4;
  machine.Run({.max_instructions = kPatience});
  const uint32_t total = 32 * (4 - std::popcount(leavers));
  for (unsigned wave = 0; wave < 4; ++wave) {
    CHECK(machine.buffer[wave] == ((leavers >> wave & 1) != 0 ? 0 : total));
  }
}

TEST_CASE("a wave that spins on a flag from a later workgroup finishes on one thread") {
  const char* read_flag =
      GENERATE("global_load_b32 v2, v1, s[0:1] glc", "global_atomic_or_b32 v2, v1, v3, s[0:1] glc",
               "global_load_b32 v2, v1, s[0:1] glc\n s_sleep 1",
               "s_load_b32 s6, s[0:1], s7 glc\n v_mov_b32 v2, s6",
               "buffer_gl1_inv\n buffer_gl0_inv\n global_load_b32 v2, v1, s[0:1]");
  const unsigned threads = GENERATE(1, 2);
  CAPTURE(read_flag, threads);
  // Group g waits for dword g + 1, then stores one more than that in dword g.
  TestMachine machine(absl::StrFormat(R"(
      s_lshl2_add_u32 s7, s2, 4
      v_mov_b32 v1, s7
    spin:
      %s
      v_cmp_eq_u32 vcc_lo, 0, v2
      s_cbranch_vccnz spin
      v_add_nc_u32 v2, 1, v2
      global_store_b32 v1, v2, s[0:1] offset:-4
      s_endpgm)",
                                      read_flag),
                      9);
  machine.SetGroups(8, 1);
  machine.buffer[8] = 1;
  machine.Run({.threads = threads, .max_instructions = kPatience});
  CHECK(machine.buffer == std::vector<uint32_t>{9, 8, 7, 6, 5, 4, 3, 2, 1});
}

TEST_CASE("a wave that spins on LDS lets the rest of its workgroup run") {
  TestMachine machine(R"(
      ds_store_b32 v1, v1
      s_barrier
    spin:
      ds_load_b32 v2, v1
      v_add_nc_u32 v3, s5, v2
      v_cmp_ne_u32 vcc_lo, 3, v3
      s_cbranch_vccnz spin
      v_add_nc_u32 v2, 1, v2
      ds_store_b32 v1, v2
      v_lshlrev_b32 v1, 2, s5
      global_store_b32 v1, v2, s[0:1]
      s_endpgm)",
                      4);
  machine.SetGroups(1, 128);
  machine.dispatch.lds_bytes = 4;
  machine.Run({.threads = 1, .max_instructions = kPatience});
  CHECK(machine.buffer == std::vector<uint32_t>{4, 3, 2, 1});
}

TEST_CASE("workgroups that are resident together keep their own LDS and scratch") {
  TestMachine machine(R"(
      v_add_nc_u32 v2, s2, 1
      v_mov_b32 v3, 1
      ds_store_b32 v1, v2
      scratch_store_b32 off, v2, off
      global_atomic_add_u32 v1, v3, s[0:1] offset:16
    spin:
      global_load_b32 v3, v1, s[0:1] offset:16 glc
      v_cmp_ne_u32 vcc_lo, 4, v3
      s_cbranch_vccnz spin
      ds_load_b32 v2, v1
      scratch_load_b32 v3, off, off
      v_lshl_add_u32 v2, v3, 4, v2
      v_lshlrev_b32 v1, 2, s2
      global_store_b32 v1, v2, s[0:1]
      s_endpgm)",
                      5);
  machine.SetGroups(4, 1);
  machine.dispatch.lds_bytes = 4;
  machine.dispatch.scratch_bytes = 4;
  machine.Run({.threads = 1, .max_instructions = kPatience});
  CHECK(machine.buffer == std::vector<uint32_t>{0x11, 0x22, 0x33, 0x44, 4});
}

}  // namespace
}  // namespace wavejit
