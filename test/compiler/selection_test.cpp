#include "compiler/compiler.h"
#include "lib/loader/files.h"
#include "lib/pcode/parser.h"
#include "test/catch.h"

namespace wavejit::compiler {
namespace {

constexpr const char* kKernel = R"(
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %b, i32 %c) {
  %a = load i32, ptr addrspace(1) %out
  %product = mul i32 %a, %b
  %mixed = xor i32 %c, %product
  store i32 %mixed, ptr addrspace(1) %out
  ret void
})";

// RDNA3, less v_xad_u32, and then `addition`.
std::string CompileWith(const std::string& addition) {
  const std::string text =
      "generation without extends rdna3\ndrop v_xad_u32\n"
      "generation trial extends without\n" +
      addition;
  std::vector<SpecFile> files(EmbeddedSpecs().begin(), EmbeddedSpecs().end());
  files.push_back({"trial.pcode", text});
  const auto syntax = pcode::Parse(files);
  REQUIRE(syntax.status() == absl::OkStatus());
  const auto generation = pcode::Generation::Resolve(*syntax, "trial");
  REQUIRE(generation.status() == absl::OkStatus());
  const PatternSet patterns(*ValueOf(FindTarget("gfx1100")), *generation);
  const Workspace workspace;
  const std::string path = ValueOf(workspace.Write("k.ll", kKernel));
  return ValueOf(CompileToAssembly(path, {.target = "gfx1100"}, patterns));
}

// MC must know the mnemonic, so the new instruction takes that of another.
TEST_CASE("An instruction that is added to a spec is selected") {
  const std::string before = CompileWith("");
  CHECK_THAT(before, HasText("v_mul_lo_u32") && !HasText("v_xad_u32"));
  const std::string after =
      CompileWith("valu v_xad_u32(a: u32, b: u32, c: u32) -> (d: u32) = (a * b) ^ c");
  CHECK_THAT(after, HasText("v_xad_u32") && !HasText("v_mul_lo_u32"));
}

}  // namespace
}  // namespace wavejit::compiler
