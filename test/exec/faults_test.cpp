#include <thread>

#include "absl/strings/str_cat.h"
#include "test/exec/machine.h"

namespace wavejit {
namespace {

TEST_CASE("an access out of bounds names its place and lane and address") {
  const std::string access =
      GENERATE("global_load_b32 v2, v1, s[0:1]", "global_store_b32 v1, v2, s[0:1]",
               "global_atomic_add_u32 v1, v2, s[0:1]");
  const unsigned wave_size = GENERATE(32, 64);
  CAPTURE(access, wave_size);
  // The first work-item past the buffer is number 100 of the third workgroup.
  constexpr uint64_t kDwords = (2 * 128) + 100;
  TestMachine machine(absl::StrCat("v_lshl_add_u32 v1, s2, 7, v0\n v_lshlrev_b32 v1, 2, v1\n",
                                   access, "\ns_endpgm"),
                      kDwords, wave_size);
  machine.SetGroups(3, 128);
  const Fault fault = machine.RunToFault({.threads = GENERATE(1U, 2U)});
  CHECK(fault.kind == FaultKind::kMemory);
  CHECK(fault.kernel == "sample");
  CHECK(fault.pc == TestMachine::kCode + 12);
  CHECK(fault.instruction == access);
  CHECK(fault.workgroup == std::array<uint32_t, 3>{2, 0, 0});
  CHECK(fault.wave == 100 / wave_size);
  CHECK(fault.lane == 100 % wave_size);
  CHECK(fault.address == TestMachine::kBuffer + (4 * kDwords));
  CHECK_THAT(fault.Message(), HasText("sample") && HasText(access) && HasText("the buffer") &&
                                  HasText(absl::StrCat("lane ", 100 % wave_size)) &&
                                  HasText("0x200000590"));
}

TEST_CASE("scratch is checked against the size of the dispatch") {
  const std::string access = "scratch_load_b32 v2, v1, off";
  TestMachine machine(absl::StrCat("v_lshlrev_b32 v1, 2, v0\n", access, "\ns_endpgm"));
  machine.dispatch.scratch_bytes = 128;
  machine.Run();
  machine.dispatch.scratch_bytes = 64;
  const Fault fault = machine.RunToFault();
  CHECK(fault.kind == FaultKind::kMemory);
  CHECK(fault.instruction == access);
  CHECK(fault.lane == 16);
}

TEST_CASE("a scalar load may read to the end of its 64-byte line") {
  TestMachine machine("s_load_b128 s[8:11], s[0:1], s6\n s_endpgm", 1);
  machine.dispatch.state.sgprs[6] = 0;
  CHECK(machine.Run() == 2);
  machine.dispatch.state.sgprs[6] = 64;
  CHECK(machine.RunToFault().kind == FaultKind::kMemory);
}

TEST_CASE("memory that was unmapped between launches faults") {
  TestMachine machine("global_load_b32 v2, v1, s[0:1]\n s_endpgm");
  machine.Run();
  REQUIRE(machine.memory.Unmap(TestMachine::kBuffer));
  CHECK(machine.RunToFault().address == TestMachine::kBuffer);
}

TEST_CASE("a trap stops waves that would never end and the executor runs again") {
  TestMachine machine(R"(
      s_cmp_eq_u32 s2, s6
      s_cbranch_scc0 spin
      s_trap 2
    spin:
      s_load_b32 s7, s[0:1], 0 glc
      s_cmp_eq_u32 s7, 0
      s_cbranch_scc1 spin
      s_endpgm)");
  machine.SetGroups(4, 64);
  machine.dispatch.state.sgprs[6] = 2;
  const Fault fault = machine.RunToFault({.threads = 2});
  CHECK(fault.kind == FaultKind::kTrap);
  CHECK(fault.pc == TestMachine::kCode + 8);
  CHECK(fault.workgroup[0] == 2);

  machine.dispatch.state.sgprs[6] = 9;
  machine.buffer[0] = 1;
  CHECK(machine.Run({.threads = 2}) == 8 * 6);
}

TEST_CASE("max_instructions stops an endless loop") {
  const std::string body = GENERATE("", "s_nop 0", "s_barrier", "s_sleep 1");
  TestMachine machine(absl::StrCat("again:\n", body, "\ns_branch again"));
  machine.SetGroups(4, 64);
  const Fault fault = machine.RunToFault({.threads = GENERATE(1U, 3U), .max_instructions = 10000});
  CHECK(fault.kind == FaultKind::kInstructionLimit);
  CHECK(fault.kernel == "sample");
  CHECK_THAT(fault.instruction, HasText("s_"));
}

TEST_CASE("max_instructions allows exactly that many over the whole grid") {
  const unsigned threads = GENERATE(1, 3);
  const uint64_t groups = GENERATE(1, 500, 300'000);
  CAPTURE(threads, groups);
  TestMachine machine("s_nop 0\n v_mov_b32 v1, 1\n s_endpgm");
  machine.SetGroups(groups, 32);
  CHECK(machine.Run({.threads = threads, .max_instructions = 3 * groups}) == 3 * groups);
  CHECK(machine.RunToFault({.threads = threads, .max_instructions = (3 * groups) - 1}).kind ==
        FaultKind::kInstructionLimit);
}

TEST_CASE("another thread can cancel a launch") {
  // The first workgroup ends; the others loop, or are too many to finish.
  const auto [assembly, groups] =
      GENERATE(std::pair("s_cmp_eq_u32 s2, 0\n again: s_cbranch_scc0 again\n s_endpgm", 4U),
               std::pair("s_endpgm", 1U << 30));
  const unsigned threads = GENERATE(1, 2);
  TestMachine machine(assembly);
  machine.SetGroups(groups, 1);
  machine.dispatch.grid[1] = groups;
  LaunchControl control;
  const std::jthread canceller([&](const std::stop_token& stop) {
    while (control.finished_groups == 0 && !stop.stop_requested()) std::this_thread::yield();
    control.cancel = true;
  });
  CHECK(machine.RunToFault({.threads = threads, .control = &control}).kind ==
        FaultKind::kCancelled);
}

}  // namespace
}  // namespace wavejit
