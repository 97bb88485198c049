#include "absl/strings/str_replace.h"
#include "lib/isa/assembler.h"
#include "test/loader/fixtures.h"

namespace wavejit {
namespace {

constexpr uint32_t kEndProgram = 0xbfb00000;  // s_endpgm: SOPP opcode 48 in the RDNA3 manual.

std::string AsWindowsSavesIt(const std::string& text) {
  return "\xef\xbb\xbf" + absl::StrReplaceAll(text, {{"\n", "\r\n"}});
}

std::vector<uint8_t> CodeOf(const CodeObject& code) {
  return code.FindSection(code.kernels.at(0).entry_offset())->bytes;
}

TEST_CASE("Full assembly brings its own target and descriptor") {
  const unsigned wave_size = GENERATE(32, 64);
  const CodeObject code = ValueOf(
      LoadAssembly(FullAssembly(".amdhsa_group_segment_fixed_size 128\n.amdhsa_wavefront_size32 " +
                                std::to_string(wave_size == 32))));
  const Kernel& kernel = *ValueOf(code.FindKernel(""));
  CHECK(kernel.name == "k");
  CHECK(kernel.descriptor.wave_size() == wave_size);
  CHECK(kernel.descriptor.group_segment_size == 128);
  CHECK(Read<uint32_t>(code.Bytes(kernel.entry_offset(), 4), 0) == kEndProgram);
}

TEST_CASE("Bare assembly is one kernel, which starts at its first global symbol") {
  const bool wave64 = GENERATE(false, true);
  const SourceOptions options{.target = "gfx1100", .wave64 = wave64};
  const Kernel plain = ValueOf(LoadAssembly("s_endpgm", options)).kernels.at(0);
  CHECK(plain.name == "kernel");
  CHECK(plain.descriptor.wave_size() == (wave64 ? 64 : 32));
  const Kernel named =
      ValueOf(LoadAssembly("helper: s_nop 0\n.globl main\nmain: s_endpgm", options)).kernels.at(0);
  CHECK(named.name == "main");
  CHECK(named.entry_offset() == 4);
  CHECK_THAT(ErrorOf(LoadAssembly("s_endpgm")), HasText("no target"));
  CHECK_THAT(ErrorOf(ValueOf(LoadAssembly("; nothing", options)).FindKernel("")),
             HasText("no kernels"));
}

TEST_CASE("Assembly that clang wrote gives the code that clang would have") {
  const std::string source = "kernel void k(global int* p, int n) { p[get_global_id(0)] = n; }";
  const std::string wave = GENERATE("-mno-wavefrontsize64", "-mwavefrontsize64");
  const unsigned version = GENERATE(4, 6);
  const std::string abi = "-mcode-object-version=" + std::to_string(version);
  const std::vector<uint8_t> text = Compile(source, {wave, abi, "-S"});
  const CodeObject code =
      ValueOf(LoadAssembly(AsWindowsSavesIt(std::string(text.begin(), text.end()))));
  CHECK(CodeOf(code) == CodeOf(ValueOf(LoadElf(Compile(source, {wave, abi})))));
  CHECK(code.version == version);
  CHECK(code.kernels.at(0).arguments.size() == 2);
}

TEST_CASE("CRLF, a byte order mark and an awkward name change nothing") {
  const Folder folder;
  const auto [extension, text] =
      GENERATE(std::pair<std::string, std::string>(".s", FullAssembly()),
               std::pair<std::string, std::string>(
                   ".cl", "#define N \\\n 7\n// note\nkernel void k(global int* p) { *p = N; }\n"));
  CHECK(
      CodeOf(ValueOf(LoadFile(folder.Write("-é 'a' $b; c" + extension, AsWindowsSavesIt(text))))) ==
      CodeOf(ValueOf(LoadFile(folder.Write("plain" + extension, text)))));
}

TEST_CASE("Source includes the files beside it") {
  const Folder folder;
  folder.Write("end.inc", AsWindowsSavesIt(".macro stop\ns_endpgm\n.endm\nstop\n"));
  const std::string assembly = folder.Write("K.S", ".include \"end.inc\"");
  CHECK(Read<uint32_t>(CodeOf(ValueOf(LoadFile(assembly, {.target = "gfx1100"}))), 0) ==
        kEndProgram);
  folder.Write("name.h", "#define NAME included\n");
  const std::string opencl = folder.Write("k.cl", "#include \"name.h\"\nkernel void NAME() {}");
  CHECK(ValueOf(LoadFile(opencl)).kernels.at(0).name == "included");
}

TEST_CASE("Mistakes in source give the file, line and column") {
  const Folder folder;
  const std::string assembly = folder.Write("bad.s", "s_nop 0\r\n  v_nonsense v0\r\n");
  CHECK_THAT(ErrorOf(LoadFile(assembly, {.target = "gfx1100"})), HasText(assembly + ":2:3: error"));
  const std::string opencl = folder.Write("bad.cl", "kernel void k() {\n  oops = 1;\n}");
  CHECK_THAT(ErrorOf(LoadFile(opencl)), HasText(opencl + ":2:3: error"));
  CHECK_THAT(ErrorOf(LoadAssembly(FullAssembly(), {.target = "gfx1101"})), HasText("gfx1100"));
}

TEST_CASE("Mistakes that are fatal to LLVM are ordinary errors") {
  const auto error = [](const char* text) {
    return ErrorOf(LoadAssembly(text, {.target = "gfx1100"}));
  };
  CHECK_THAT(error("k: s_endpgm\n.size k, .Lmissing - k"), HasText("must be absolute"));
  CHECK_THAT(error(".amdhsa_code_object_version 3\ns_endpgm"), HasText("Version 3"));
  CHECK_THAT(error(".comm x, 4\n.comm x, 8"), HasText("redeclared"));
  CHECK_THAT(error(".space 100000000000"), HasText("limit of 256 MiB"));
  CHECK(LoadAssembly(FullAssembly()).ok());
}

TEST_CASE("A path that is no code object is named with the cause") {
  const Folder folder;
  const std::string missing = folder.Path("missing.cl");
  CHECK(ErrorOf(LoadFile(missing)) == missing + ": No such file or directory");
  CHECK_THAT(ErrorOf(LoadFile(folder.Path(""))), HasText("not a file"));
  const std::string text = folder.Write("notes.hsaco", "some text");
  CHECK(ErrorOf(LoadFile(text)) == text + ": not a code object: it is not an ELF file");
  std::filesystem::resize_file(text, kMaxFileBytes + 1);
  CHECK_THAT(ErrorOf(LoadFile(text)), HasText("limit of 1 GiB"));
}

TEST_CASE("A snippet may branch to its own labels only") {
  const Target& target = *ValueOf(FindTarget("gfx1100"));
  const auto loop = ValueOf(AssembleSnippet("again: s_nop 0\ns_branch again", target, 32));
  CHECK(Read<uint32_t>(loop, 4) == 0xbfa0fffe);  // SOPP opcode 32, two words back.
  CHECK_THAT(ErrorOf(AssembleSnippet("s_branch away", target, 32)), HasText("away"));
  CHECK_THAT(ErrorOf(AssembleSnippet("s_mov_b32 s0, away", target, 32)), HasText("symbol"));
}

}  // namespace
}  // namespace wavejit
