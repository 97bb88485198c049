#include <string>

#include "jit/engine/region_compiler.h"
#include "jit/front/pattern.h"
#include "jit/x86/builder.h"
#include "jit/x86/pattern_function.h"
#include "test/jit/snippet.h"

namespace wavejit::jit {
namespace {

// WAVEJIT_HOST=avx2x2 runs this IR on any host. What that leaves out is whether the named host
// instructions exist at full width, which compiling shows.
TEST_CASE("patterns compile for AVX-512 on any host") {
  const auto [source, host_instruction] = GENERATE(table<std::string, std::string>({
      {"v_add_f32 v0, v1, v2", "vaddps\t%zmm"},
      {"v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]", "vfmadd231pd\t%zmm"},
      {"v_sqrt_f32 v0, v1", "vsqrtps\t%zmm"},
      {"v_fma_f16 v0, v1, v2, v3", "vcvtps2ph\t$0, %zmm"},
      {"v_cvt_f32_f64 v0, v[2:3]", "vcvtpd2ps\t%zmm"},
      {"v_cvt_pk_rtz_f16_f32 v0, v1, v2", "vcvtps2ph\t$3, %zmm"},
      {"v_cmp_lt_f32 vcc_lo, v1, v2", "kmov"},
      {"ds_bpermute_b32 v0, v1, v2", "vperm"},
      {"global_load_u8 v0, v[2:3], off", "vpblendd"},
      {"global_store_b32 v[2:3], v0, off", "vpscatter"},
  }));
  CAPTURE(source);
  const Target& target = **FindTarget("gfx1100");
  Decoder decoder(target, **pcode::EmbeddedGeneration(target.generation), 32);
  const Decoded decoded = decoder.Decode(AssembleSnippet(source, target, 32).value(), 0).value();

  x86::Compiler compiler({"x86-64-v4", "", 16});
  llvm::LLVMContext context;
  const auto module = compiler.NewModule(context);
  LoweredPattern lowered =
      LowerPattern(decoder.registers(), decoded, {.words = decoded.words, .mode = kDefaultMode});
  REQUIRE(x86::EmitPattern(*module, "pattern", {32, 16, /*uses_avx512=*/true}, lowered).ok());
  REQUIRE(x86::Verify(*module).ok());
  compiler.Optimize(*module);
  const std::string assembly = compiler.EmitAssembly(*module);
  CAPTURE(assembly);
  CHECK(assembly.find(host_instruction) != std::string::npos);
}

TEST_CASE("a tile's loop compiles for AVX-512 on any host") {
  const unsigned wave_size = GENERATE(32, 64);
  FlowGraph graph = ExploreSnippet(R"(
    again: ds_load_u16 v1, v0
    v_cmpx_lt_u32 v1, v0
    .irp sum, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
    v_fmac_f32 v\sum, v0, v1
    v_cvt_f16_f32 v1\sum, v1
    .endr
    s_barrier
    s_mov_b64 exec, -1
    s_cbranch_scc0 again
    s_endpgm)",
                                   wave_size);
  x86::Compiler compiler({"x86-64-v4", "", 16});
  RegionCompiler region(std::move(graph), {KernelStart{.block = {256, 1, 1}}},
                        {wave_size, 16, /*uses_avx512=*/true}, "tile");
  REQUIRE(region.Plan().ok());
  llvm::LLVMContext context;
  CHECK_FALSE(ValueOf(compiler.Compile(*region.Emit(0, compiler, context))).empty());
}

}  // namespace
}  // namespace wavejit::jit
