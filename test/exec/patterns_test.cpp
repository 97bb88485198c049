#include <random>
#include <set>

#include "absl/strings/str_format.h"
#include "jit/engine/inspect.h"
#include "lib/isa/disassembler.h"
#include "runtime/exec/stepper.h"
#include "test/exec/machine.h"

namespace wavejit {
namespace {

uint64_t PatternsOf(const std::string& assembly) {
  TestMachine machine(assembly + "\ns_endpgm", 1024);
  machine.dispatch.lds_bytes = 4096;
  machine.Run({.tier = Tier::kPatterns});
  return machine.program.statistics().patterns;
}

TEST_CASE("1000 variants that differ in registers and literals compile one function") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable.
  std::vector<uint32_t> expected(256);
  std::set<std::string> variants;
  std::string assembly;
  while (variants.size() < 1000) {
    const unsigned to = random() % 256;
    const unsigned from = random() % 256;
    const uint32_t literal = random() | 0x100;
    const std::string line = absl::StrFormat("v_add_nc_u32 v%d, %#x, v%d\n", to, literal, from);
    if (!variants.insert(line).second) continue;
    assembly += line;
    expected[to] = literal + expected[from];
  }

  TestMachine machine(assembly + "s_endpgm");
  const auto wave = ValueOf(Stepper::Create(machine.program, machine.memory, machine.dispatch));
  REQUIRE(wave->Run(Tier::kPatterns) == StepResult::kEnded);
  std::vector<uint32_t> first_lane(256);
  for (size_t i = 0; i < first_lane.size(); ++i) first_lane[i] = wave->vgprs()[32 * i];
  CHECK(first_lane == expected);
  CHECK(wave->wave_instructions() == 1001);
  CHECK(machine.program.statistics().patterns == PatternsOf("") + 1);
}

TEST_CASE("offsets and constants and scalar registers do not make new patterns") {
  const std::string pair =
      GENERATE("s_add_u32 s6, s7, 1\n s_add_u32 s9, s8, 0x12345",
               "s_load_b32 s6, s[0:1], 4\n s_load_b32 s9, s[0:1], 64",
               "ds_load_b32 v1, v2 offset:4\n ds_load_b32 v9, v7 offset:64",
               "global_store_b32 v1, v2, s[0:1]\n global_store_b32 v3, v4, s[0:1] offset:8",
               "v_fma_f32 v1, s6, 2.0, v3\n v_fma_f32 v9, s8, 4.0, v7");
  INFO(pair);
  CHECK(PatternsOf(pair) == PatternsOf("") + 1);
}

TEST_CASE("opcodes and operand kinds make new patterns") {
  CHECK(PatternsOf("v_add_f32 v1, v2, v3\n v_mul_f32 v1, v2, v3\n v_add_f32 v1, s2, v3") ==
        PatternsOf("") + 3);
}

TEST_CASE("data in code is no error until a wave reaches it") {
  const auto [word, kind] = GENERATE(std::pair(".long 0xffffffff", FaultKind::kUndecodable),
                                     std::pair("s_sethalt 1", FaultKind::kUnsupported),
                                     std::pair("ds_store_b32 v0, v0 gds", FaultKind::kUnsupported));
  TestMachine machine(absl::StrFormat(R"(
      s_cmp_eq_u32 s6, 0
      s_cbranch_scc1 end
      global_store_b32 v1, v0, s[0:1]
      %s
    end:
      s_endpgm
      .long 0xffffffff)",
                                      word));
  machine.SetGroups(1, 1);
  CHECK(machine.Run() == 3);

  machine.dispatch.state.sgprs[6] = 1;
  machine.buffer[0] = 7;
  const Fault fault = machine.RunToFault();
  CHECK(fault.kind == kind);
  CHECK(fault.pc == TestMachine::kCode + 16);
  CHECK(machine.buffer[0] == 0);
}

TEST_CASE("a wave that runs off the end of its code faults there") {
  TestMachine machine("s_mov_b32 s6, 1");
  const Fault fault = machine.RunToFault();
  CHECK(fault.kind == FaultKind::kMemory);
  CHECK(fault.pc == TestMachine::kCode + 4);
}

TEST_CASE("an instruction whose literal is cut off does not run") {
  TestMachine machine(".long 0xbe8000ff");  // s_mov_b32 s0, literal
  CHECK(machine.RunToFault().pc == TestMachine::kCode);
}

TEST_CASE("arbitrary words decode or are refused") {
  const Target& target = *ValueOf(FindTarget("gfx1100"));
  const Disassembler disassembler(target, 32);
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed): repeatable.
  size_t decoded = 0;
  size_t too_long = 0;
  for (int i = 0; i < 20000; ++i) {
    std::vector<uint8_t> code(4 * (1 + i % 3));
    for (uint8_t& byte : code) byte = random();
    const std::optional<Disassembly> instruction = disassembler.Decode(code, 0);
    if (instruction) ++(instruction->size <= code.size() ? decoded : too_long);
  }
  CHECK(decoded > 0);
  CHECK(too_long == 0);
}

TEST_CASE("a program lists the approximate instructions that it reached") {
  TestMachine machine("v_rcp_f32 v1, v2\n v_add_f32 v1, v1, v1\n s_endpgm\n v_sin_f32 v1, v2");
  machine.Run();
  CHECK(machine.program.statistics().approximate == std::vector<std::string>{"v_rcp_f32"});
}

TEST_CASE("an inspected instruction has a size and a name and a fidelity") {
  const Target& target = *ValueOf(FindTarget("gfx1100"));
  const auto inspect = [&](const char* assembly) {
    return InspectInstruction(target, 32, ValueOf(AssembleSnippet(assembly, target, 32)))
        .value_or(InspectedInstruction{.mnemonic = "none"});
  };
  const InspectedInstruction add = inspect("v_add_f32 v1, 0x12345, v2");
  CHECK(add.size == 8);
  CHECK(add.mnemonic == "v_add_f32");
  CHECK(add.fidelity == Fidelity::kExact);
  CHECK(inspect("v_rcp_f32 v1, v2").fidelity == Fidelity::kApproximate);
  CHECK(inspect("s_sethalt 1").fidelity == Fidelity::kUnsupported);
  CHECK(inspect(".long 0xffffffff").mnemonic == "none");
}

TEST_CASE("an explanation shows the lanes as host vectors") {
  const Target& target = *ValueOf(FindTarget("gfx1100"));
  const Explanation explanation = ValueOf(
      ExplainInstruction(target, 32, ValueOf(AssembleSnippet("v_mul_f32 v1, v2, v3", target, 32))));
  CHECK_THAT(explanation.pcode, HasText("valu v_"));
  CHECK_THAT(explanation.ir, HasText(" x float>"));
  CHECK_THAT(explanation.host_assembly, HasText("vmulps"));
}

}  // namespace
}  // namespace wavejit
