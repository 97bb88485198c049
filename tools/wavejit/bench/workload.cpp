#include "tools/wavejit/bench/workload.h"

#include <bit>
#include <cmath>
#include <random>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace wavejit::cli::bench {
namespace {

// LLVM's assembler takes the older names of most instructions on every target. The rest are here.
// Fifteen user SGPRs put the workgroup's id in s15, where remu has it.
constexpr const char* kPrologue = R"(
.set GENERATION, .amdgcn.gfx_generation_number
.set HAS_FNUZ, GENERATION == 9 && .amdgcn.gfx_generation_minor == 4
.macro wait
  .if GENERATION >= 12
    s_wait_idle
  .else
    s_waitcnt 0
  .endif
.endm
.macro barrier
  wait
  .if GENERATION >= 12
    s_barrier_signal -1
    s_barrier_wait -1
  .else
    s_barrier
  .endif
.endm
.macro again label
  s_sub_u32 s10, s10, 1
  s_cmp_lg_u32 s10, 0
  s_cbranch_scc1 \label
.endm

.text
.globl workload
.p2align 8
.type workload,@function
workload:
  s_load_dwordx8 s[4:11], s[0:1], 0
  .if GENERATION >= 12
    s_mov_b32 s2, ttmp9
  .else
    s_mov_b32 s2, s15
  .endif
  v_lshl_add_u32 v1, s2, 8, v0
  v_lshlrev_b32 v2, 2, v1
  wait
)";

constexpr const char* kEpilogue = R"(
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel workload
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_count 15
  .amdhsa_kernarg_size 32
  .amdhsa_group_segment_fixed_size 2048
  .amdhsa_float_denorm_mode_32 3
  .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
  .amdhsa_next_free_sgpr 32
  $agprs
.end_amdhsa_kernel
)";

bool IsNear(uint32_t got, uint32_t wanted, float tolerance) {
  const auto reference = std::bit_cast<float>(wanted);
  return std::abs(std::bit_cast<float>(got) - reference) < tolerance * std::abs(reference);
}

}  // namespace

Code Workload::Assemble(const wavejit_isa& isa) const {
  const bool wide = isa.wave_size == 64;
  const char* agprs = std::string_view(isa.target).starts_with("gfx9")
                          ? ".amdhsa_accum_offset (.amdgcn.next_free_vgpr + 3) / 4 * 4"
                          : "";
  const std::string text =
      absl::StrReplaceAll(kPrologue + body + kEpilogue, {{"$agprs", agprs},
                                                         {"$vcc", wide ? "vcc" : "vcc_lo"},
                                                         {"$exec", wide ? "exec" : "exec_lo"},
                                                         {"$saved", wide ? "s[20:21]" : "s20"},
                                                         {"$mask", wide ? "_b64" : "_b32"}});
  return Code::FromBytes(text, WAVEJIT_LANGUAGE_ASSEMBLY, {isa.target, wide ? 64U : 0U});
}

absl::Status Workload::Check(std::span<const uint32_t> output) const {
  for (size_t i = 0; i < expected.size(); ++i) {
    if (output[i] == expected[i] || IsNear(output[i], expected[i], tolerance)) continue;
    return absl::DataLossError(
        absl::StrFormat("wrong result: word %d is 0x%08x, not 0x%08x", i, output[i], expected[i]));
  }
  return absl::OkStatus();
}

Words RandomWords(size_t size, uint32_t bound, uint32_t seed) {
  std::mt19937 random(seed);
  return Tabulate(size, [&](uint32_t /*index*/) { return random() % bound; });
}

}  // namespace wavejit::cli::bench
