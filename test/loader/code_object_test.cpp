#include <algorithm>

#include "lib/loader/image.h"
#include "test/loader/fixtures.h"

namespace wavejit {
namespace {

constexpr uint64_t kBase = 0x12'3456'0000;

TEST_CASE("Every version of code object, shared or relocatable, gives the same kernels") {
  const unsigned version = GENERATE(4, 5, 6);
  const bool relocatable = GENERATE(false, true);
  CAPTURE(version, relocatable);
  const CodeObject code = ValueOf(LoadElf(SampleElf(version, relocatable)));
  CHECK(code.version == version);
  CHECK(code.relocatable == relocatable);
  CHECK(code.target->name == "gfx1100");
  CHECK(code.kernels.size() == 2);

  const Kernel& scale = *ValueOf(code.FindKernel("scale"));
  std::vector<std::pair<uint32_t, uint32_t>> places;
  places.reserve(scale.arguments.size());
  for (const KernelArgument& argument : scale.arguments) {
    places.emplace_back(argument.offset, argument.size);
  }
  REQUIRE(places == decltype(places){{0, 8}, {8, 8}, {16, 1}, {20, 4}, {24, 8}});
  CHECK(scale.arguments[0].kind == ArgumentKind::kBuffer);
  CHECK_FALSE(scale.arguments[0].read_only);
  CHECK(scale.arguments[1].read_only);
  CHECK(scale.arguments[3].kind == ArgumentKind::kValue);
  CHECK(scale.arguments[3].name == "factor");
  CHECK(scale.descriptor.wave_size() == 32);
  CHECK(scale.entry_offset() ==
        std::ranges::find(code.symbols, std::string("scale"), &Symbol::name)->offset);

  const Kernel& tile = *ValueOf(code.FindKernel("tile"));
  CHECK(tile.descriptor.group_segment_size == 256);
  CHECK(tile.required_workgroup_size == std::array<uint32_t, 3>{8, 8, 1});
  CHECK(tile.arguments.at(1).kind == ArgumentKind::kLocal);

  const Image image = ValueOf(Image::Load(code, kBase));
  CHECK(Read<int>(image.bytes(), ValueOf(code.FindVariable("table"))->offset + 8) == 33);
}

TEST_CASE("An unknown or unnamed kernel lists those present") {
  const CodeObject code = ValueOf(LoadElf(SampleElf(5)));
  CHECK(ErrorOf(code.FindKernel("Scale")) == "no kernel is named 'Scale'; present: scale, tile");
  CHECK_THAT(ErrorOf(code.FindKernel("")), HasText("scale, tile"));
  CHECK_THAT(ErrorOf(code.FindVariable("tabel")), HasText("table"));
}

TEST_CASE("Code for another GPU is refused, but generic code runs on each GPU that it covers") {
  CHECK_THAT(ErrorOf(LoadElf(SampleElf(5), {.target = "gfx1101"})),
             HasText("the code is for gfx1100, not for gfx1101"));
  CHECK_THAT(ErrorOf(LoadElf(Compile("kernel void k() {}", {"-mcpu=gfx803"}))), HasText("gfx803"));
  const auto generic = Compile("kernel void k() {}", {"-mcpu=gfx11-generic"});
  CHECK(ValueOf(LoadElf(generic, {.target = "gfx1102"})).target->name == "gfx1102");
  CHECK(ValueOf(LoadElf(generic, {.target = "gfx1151"})).target->name == "gfx1151");
  CHECK_THAT(ErrorOf(LoadElf(generic, {.target = "gfx1201"})), HasText("not for gfx1201"));
  const auto cdna = Compile("kernel void k() {}", {"-mcpu=gfx9-4-generic"});
  CHECK(ValueOf(LoadElf(cdna, {.target = "gfx950"})).target->name == "gfx950");
  const auto rdna4 = Compile("kernel void k() {}", {"-mcpu=gfx12-generic"});
  CHECK_THAT(ErrorOf(LoadElf(rdna4, {.target = "gfx1250"})), HasText("not for gfx1250"));
}

TEST_CASE("A file need not be aligned in memory") {
  std::vector<uint8_t> shifted = SampleElf(5);
  shifted.insert(shifted.begin(), 0);
  CHECK(ValueOf(LoadElf(std::span(shifted).subspan(1))).kernels.size() == 2);
}

TEST_CASE("Pointers in data follow the image, and each image has its own globals") {
  std::vector<std::string> options = {"-cl-std=CL2.0"};
  if (GENERATE(false, true)) options.emplace_back("-c");
  const CodeObject code = ValueOf(LoadElf(Compile(R"(
    global int zeros[100];
    global int* global pointer = &zeros[3];
    kernel void k() { *pointer++ = 1; })",
                                                  options)));
  const uint64_t zeros = ValueOf(code.FindVariable("zeros"))->offset;
  const uint64_t pointer = ValueOf(code.FindVariable("pointer"))->offset;
  CHECK(code.FindSection(zeros)->writable);
  CHECK_FALSE(code.FindSection(code.kernels.at(0).entry_offset())->writable);
  const Image first = ValueOf(Image::Load(code, kBase));
  first.bytes()[zeros] = 7;
  const Image second = ValueOf(Image::Load(code, 2 * kBase));
  CHECK(Read<uint64_t>(first.bytes(), pointer) == kBase + zeros + 12);
  CHECK(Read<uint64_t>(second.bytes(), pointer) == 2 * kBase + zeros + 12);
  CHECK(Read<int>(second.bytes(), zeros) == 0);
  CHECK_THAT(ErrorOf(Image::Load(code, kBase + 4)), HasText("multiple of 65536"));
}

TEST_CASE("Relocations in code follow AMDGPUUsage's formulas") {
  const CodeObject code = ValueOf(LoadAssembly(R"(
    s_mov_b32 s0, value@abs32@lo
    s_mov_b32 s1, value@abs32@hi
    s_mov_b32 s2, value@rel32@lo+4
    s_mov_b32 s3, value@rel32@hi+12
    s_mov_b32 s4, value@gotpcrel32@lo
    .data
    .globl value
    value: .long 5)",
                                               {.target = "gfx1100"}));
  const Image image = ValueOf(Image::Load(code, kBase));
  const uint64_t value = ValueOf(code.FindVariable("value"))->offset;
  const auto place = [&](uint64_t index) {
    return code.kernels.at(0).entry_offset() + 8 * index + 4;
  };
  const auto literal = [&](uint64_t index) { return Read<uint32_t>(image.bytes(), place(index)); };
  CHECK(literal(0) == 0x3456'0000 + value);
  CHECK(literal(1) == 0x12);
  CHECK(literal(2) == value + 4 - place(2));
  CHECK(literal(3) == 0);
  CHECK(Read<uint64_t>(image.bytes(), place(4) + literal(4)) == kBase + value);
}

TEST_CASE("Undefined symbols are named") {
  const auto elf =
      Compile("int absent(void); kernel void k(global int* p) { *p = absent(); }", {"-c"});
  CHECK(ErrorOf(LoadElf(elf)) == "undefined symbols: absent");
}

}  // namespace
}  // namespace wavejit
