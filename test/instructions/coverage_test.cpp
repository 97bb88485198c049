#include <set>
#include <string>

#include "test/catch.h"
#include "test/instructions/execute.h"
#include "test/instructions/mnemonics.h"

namespace wavejit {
namespace {

std::set<std::string> UnsupportedOnRdna3() {
  // clang-format off
  return {
      // The global data share, graphics and ray tracing.
      "ds_add_gs_reg_rtn", "ds_sub_gs_reg_rtn", "ds_ordered_count", "ds_bvh_stack_rtn_b32",
      "ds_gws_barrier", "ds_gws_init", "ds_gws_sema_br", "ds_gws_sema_p", "ds_gws_sema_v",
      "ds_gws_sema_release_all", "s_endpgm_ordered_ps_done",
      // Trap handlers and debuggers.
      "s_rfe_b64", "s_sendmsghalt", "s_sethalt", "s_setkill",
      // Illegal by design.
      "s_code_end", "v_illegal",
      // AMD's pcode for RDNA3 does not have these.
      "s_subvector_loop_begin", "s_subvector_loop_end",
      // Matrices.
      "v_wmma_bf16_16x16x16_bf16", "v_wmma_f16_16x16x16_f16", "v_wmma_f32_16x16x16_bf16",
      "v_wmma_f32_16x16x16_f16", "v_wmma_i32_16x16x16_iu4", "v_wmma_i32_16x16x16_iu8"};
  // clang-format on
}

void AddExecuted(const Case& test, const Disassembler& disassembler,
                 std::set<std::string>& executed) {
  const PreparedCase prepared(test);
  const Outcome outcome = Execute(prepared, std::nullopt);
  if (outcome.fault && outcome.fault->kind != FaultKind::kTrap) return;
  for (const uint64_t offset : outcome.stepped) {
    if (const auto decoded = disassembler.Decode(std::span(prepared.code).subspan(offset), 0)) {
      executed.insert({decoded->Mnemonic(), decoded->SecondMnemonic()});
    }
  }
}

std::set<std::string> ExecutedByCases(const Target& target) {
  const Disassembler wave32(target, 32);
  const Disassembler wave64(target, 64);
  std::set<std::string> executed;
  for (const auto& [stem, cases] : ReadCaseFiles(WAVEJIT_CASE_DIRECTORY)) {
    for (const Case& test : ValueOf(cases)) {
      if (test.target != target.name) continue;
      INFO(stem << ": " << test.name);
      AddExecuted(test, test.wave_size.value_or(target.wave_size) == 32 ? wave32 : wave64,
                  executed);
    }
  }
  return executed;
}

TEST_CASE("each gfx1100 instruction that LLVM knows has a case or is listed as unsupported") {
  const Target& target = *ValueOf(FindTarget("gfx1100"));
  const pcode::Generation& generation = *ValueOf(pcode::EmbeddedGeneration(target.generation));
  const std::set<std::string> executed = ExecutedByCases(target);
  std::set<std::string> undeclared;
  std::vector<std::string> without_a_case;
  for (const std::string& mnemonic : MnemonicsKnownToLlvm(target, generation)) {
    if (generation.Find(mnemonic) == nullptr) {
      undeclared.insert(mnemonic);
    } else if (!executed.contains(mnemonic)) {
      without_a_case.push_back(mnemonic);
    }
  }
  CHECK(undeclared == UnsupportedOnRdna3());
  CAPTURE(without_a_case);
  CHECK(without_a_case.empty());
}

}  // namespace
}  // namespace wavejit
