// LLVM MC assembles each sample, and the specs' fields must then hold the operands.

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_split.h"
#include "lib/isa/assembler.h"
#include "lib/pcode/generation.h"
#include "test/catch.h"

namespace wavejit::pcode {
namespace {

struct Sample {
  std::string_view encoding;
  std::string assembly;
  std::string fields;  // As in "sdst=5 ssrc0=0xff".
};

std::vector<Sample> Rdna3Samples() {
  return {
      {"sop2", "s_add_u32 s101, 0x87654321, -1", "sdst=101 ssrc0=255 ssrc1=193 literal=0x87654321"},
      {"sop1", "s_mov_b32 exec_hi, -3", "sdst=127 ssrc0=195"},
      {"sopc", "s_cmp_eq_u32 -1, -3", "ssrc0=193 ssrc1=195"},
      {"sopk", "s_movk_i32 s67, 0x8421", "sdst=67 simm16=0x8421"},
      {"sopp", "s_branch -3", "simm16=0xfffd"},
      {"smem", "s_load_b32 s69, s[70:71], s73 offset:-3 glc",
       "sdata=69 sbase=35 soffset=73 offset=0x1ffffd coherent=1"},
      {"smem", "s_load_b32 s1, s[0:1], 0 dlc", "coherent=0 soffset=124"},
      {"ds", "ds_cmpstore_rtn_b32 v129, v131, v133, v135 offset:0x8183",
       "vdst=129 vaddr=131 vdata=133 vdata1=135 offset=0x8183 gds=0"},
      {"ds", "ds_store_2addr_b32 v0, v0, v0 offset0:129 offset1:131 gds",
       "offset0=129 offset1=131 gds=1"},
      {"flat", "flat_atomic_add_u32 v129, v[131:132], v133 offset:2049 glc",
       "vdst=129 vaddr=131 vdata=133 offset=2049 glc=1 saddr=124"},
      {"global", "global_load_b32 v1, v3, s[70:71] offset:-3 slc dlc",
       "saddr=70 offset=0x1ffd glc=0"},
      {"scratch", "scratch_load_b32 v1, v3, s71", "sve=1 saddr=71"},
      {"scratch", "scratch_load_b32 v1, off, off", "sve=0 saddr=124"},
      {"mubuf", "buffer_load_b32 v[129:130], v131, s[68:71], -1 offen offset:2049 glc tfe",
       "vdata=129 vaddr=131 srsrc=17 soffset=193 offen=1 idxen=0 offset=2049 glc=1 tfe=1"},
      {"mtbuf", "tbuffer_load_format_x v1, v3, s[0:3], 0 format:67 idxen slc dlc",
       "format=67 idxen=1 offen=0 glc=0 tfe=0"},
      {"vop1", "v_mov_b32 v129, v131", "vdst=129 src0=387"},
      {"vop2", "v_add_f32 v129, 0x87654321, v133",
       "vdst=129 src0=255 vsrc1=133 literal=0x87654321"},
      {"vopc", "v_cmp_lt_f32 vcc_lo, v131, v133", "src0=387 vsrc1=133"},
      {"vop2_dpp16", "v_add_f32 v1, -v131, |v2| row_shl:1 row_mask:9 bank_mask:11 bound_ctrl:1",
       "dpp_src0=131 dpp_control=0x101 row_mask=9 bank_mask=11 bound_control=1 fetch_inactive=0 "
       "dpp_signs=9"},
      {"vop1_dpp16", "v_mov_b32 v1, v2 row_shl:1 fi:1", "fetch_inactive=1 bound_control=0"},
      {"vop1_dpp8", "v_mov_b32 v1, v131 dpp8:[1,0,0,0,0,0,0,4]",
       "dpp_src0=131 lane_selects=0x800001"},
      {"vop3", "v_fma_f32 v129, -|v131|, v133, -|v135| clamp div:2",
       "vdst=129 src0=387 src1=389 src2=391 neg=5 absolute=5 clamp=1 omod=3"},
      {"vop3", "v_mad_u16 v1.h, v2.h, 0x8765, v3.l", "op_sel=9 literal=0x8765 clamp=0"},
      {"vop3_dpp16", "v_fma_f32 v1, v131, v2, v3 row_shl:1 row_mask:9 bank_mask:11 bound_ctrl:1",
       "dpp_src0=131 dpp_control=0x101 row_mask=9 bank_mask=11 bound_control=1 fetch_inactive=0"},
      {"vop3_dpp16", "v_fma_f32 v1, v1, v2, v3 row_shl:1 fi:1", "fetch_inactive=1"},
      {"vop3_dpp8", "v_fma_f32 v1, v131, v2, v3 dpp8:[1,0,0,0,0,0,0,4]",
       "dpp_src0=131 lane_selects=0x800001"},
      {"vop3sd", "v_add_co_u32 v1, s67, v2, v3", "sdst=67"},
      {"vop3p", "v_pk_fma_f16 v1, v2, v3, v4 op_sel:[1,0,1] op_sel_hi:[1,1,0] neg_hi:[1,0,1]",
       "op_sel=5 op_sel_hi_ab=3 op_sel_hi_c=0 neg_hi=5"},
      {"vop3p", "v_pk_fma_f16 v1, v2, v3, v4 op_sel_hi:[0,1,1]", "op_sel_hi_ab=2 op_sel_hi_c=1"},
      {"vopd_x", "v_dual_add_f32 v129, v131, v133 :: v_dual_mov_b32 v2, 0x87654321",
       "vdst=129 src0=387 vsrc1=133 vsrc1_x=133 literal=0x87654321"},
      {"vopd_y", "v_dual_mov_b32 v129, v0 :: v_dual_add_f32 v130, v131, v133",
       "vdst_x=129 vdst_pair=65 src0=387 vsrc1=133 vsrc1_y=133"},
      {"vinterp", "v_interp_p2_f16_f32 v1.h, v2.h, v3, v4", "op_sel=9"},
  };
}

using FieldId = std::tuple<std::string, unsigned, unsigned>;

// Adds the fields that the sample shows to hold something other than zero.
void CheckSample(const Target& target, const Generation& generation, const Sample& sample,
                 std::set<FieldId>& shown) {
  INFO(sample.assembly);
  const std::vector<uint8_t> code = ValueOf(AssembleSnippet(sample.assembly, target, 32));
  Words words = {};
  std::ranges::copy(code, reinterpret_cast<uint8_t*>(words.data()));
  const std::optional<Disassembly> decoded = Disassembler(target, 32).Decode(code, 0);
  REQUIRE(decoded.has_value());

  const auto named = std::ranges::find(generation.encodings(), sample.encoding, &Encoding::name);
  REQUIRE(named != generation.encodings().end());
  const Definition* definition =
      generation.Find(named->second ? decoded->SecondMnemonic() : decoded->Mnemonic());
  CHECK(named->Matches(words));
  if (definition != nullptr) {
    CHECK(generation.EncodingOf(words, *definition, named->second) == &*named);
  }

  const std::map<std::string, std::string> fields =
      absl::StrSplit(sample.fields, absl::ByAnyChar(" ="));
  for (const auto& [field, text] : fields) {
    INFO(field);
    const BitRange bits = named->fields.at(field);
    const uint64_t expected = std::stoul(text, nullptr, 0);
    CHECK(Extract(words, bits) == expected);
    if (expected != 0) shown.emplace(field, bits.low, bits.width);
  }
}

TEST_CASE("every field of every RDNA3 encoding lies where LLVM MC puts it") {
  const Target& target = *ValueOf(FindTarget("gfx1100"));
  const Generation& generation = *ValueOf(EmbeddedGeneration(target.generation));
  std::set<FieldId> shown;
  for (const Sample& sample : Rdna3Samples()) CheckSample(target, generation, sample, shown);

  for (const Encoding& encoding : generation.encodings()) {
    for (const auto& [field, bits] : encoding.fields) {
      INFO("no sample sets " << field << " of " << encoding.name);
      CHECK(shown.contains({std::string(field), bits.low, bits.width}));
    }
  }
}

TEST_CASE("A stray byte after an instruction is not read") {
  const std::array<uint8_t, 5> code = {0x00, 0x00, 0x00, 0x7e, 0xff};
  const auto decoded = Disassembler(*ValueOf(FindTarget("gfx1100")), 32).Decode(code, 0);
  REQUIRE(decoded.has_value());
  CHECK(decoded->text == "v_nop");
}

TEST_CASE("Words on which MC crashes are no instruction") {
  const auto decodes = [](const char* target, uint64_t words) {
    const Target& found = *ValueOf(FindTarget(target));
    return Disassembler(found, found.wave_size)
        .Decode(std::bit_cast<std::array<uint8_t, 8>>(words), 0)
        .has_value();
  };
  CHECK_FALSE(decodes("gfx942", 0x0000ff00'160000f9));   // v_max_f32_sdwa with dst_sel 7
  CHECK_FALSE(decodes("gfx942", 0x00078000'7cae00f9));   // A compare with src0_sel 7
  CHECK_FALSE(decodes("gfx1201", 0x00000002'be804eff));  // s_barrier_signal of a literal
}

}  // namespace
}  // namespace wavejit::pcode
