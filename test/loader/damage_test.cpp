#include <random>

#include "lib/loader/image.h"
#include "test/loader/fixtures.h"

namespace wavejit {
namespace {

std::string ErrorWithByte(size_t offset, uint8_t value) {
  std::vector<uint8_t> elf = SampleElf(5);
  elf[offset] = value;
  return ErrorOf(LoadElf(elf));
}

// What everything after the loader relies on.
bool IsSound(const CodeObject& code) {
  uint64_t end = 0;
  bool sound = true;
  for (const Section& section : code.sections) {
    sound &=
        section.offset >= end && (section.bytes.empty() || section.bytes.size() == section.size);
    end = section.offset + section.size;
  }
  for (const Symbol& symbol : code.symbols) sound &= symbol.offset + symbol.size <= code.image_size;
  for (const Kernel& kernel : code.kernels) {
    const Section* text = code.FindSection(kernel.entry_offset());
    sound &= text != nullptr && text->executable;
  }
  return sound && end <= code.image_size && Image::Load(code, kImageAlignment).ok();
}

TEST_CASE("A wrong ELF header names the cause") {
  CHECK_THAT(ErrorOf(LoadElf({})), HasText("it is empty"));
  CHECK_THAT(ErrorWithByte(1, 'X'), HasText("not an ELF file"));
  CHECK_THAT(ErrorWithByte(7, 65), HasText("its OS ABI is 65"));
  CHECK_THAT(ErrorWithByte(8, 1), HasText("version 3 is not supported"));
  CHECK_THAT(ErrorWithByte(8, 5), HasText("version 7 is not supported"));
  CHECK_THAT(ErrorWithByte(16, 4), HasText("neither shared nor relocatable"));
  CHECK_THAT(ErrorWithByte(18, 62), HasText("x86-64"));
  CHECK_THAT(ErrorWithByte(48, 0xfe), HasText("machine 0xfe"));
}

TEST_CASE("A file cut short anywhere is refused") {
  const std::vector<uint8_t>& elf = SampleElf(5, GENERATE(false, true));
  for (size_t size = 4; size < elf.size(); ++size) {
    CAPTURE(size);
    REQUIRE_THAT(ErrorOf(LoadElf(std::vector(elf.data(), elf.data() + size))), HasText("damaged"));
  }
}

TEST_CASE("A file with changed bytes is refused or still sound") {
  const bool relocatable = GENERATE(false, true);
  const std::vector<uint8_t>& original = SampleElf(5, relocatable);
  unsigned refused = 0;
  constexpr unsigned kSeeds = 3000;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(relocatable, seed);
    std::mt19937 random(seed);
    std::vector<uint8_t> elf = original;
    for (unsigned change = 0; change <= seed % 4; ++change) {
      // The tables of sections and symbols lie at the end.
      const size_t reach = seed % 3 == 0 ? 1500 : elf.size();
      elf[elf.size() - 1 - random() % reach] = seed % 5 == 0 ? 0xff : random();
    }
    const absl::StatusOr<CodeObject> code = LoadElf(elf);
    refused += code.ok() ? 0 : 1;
    REQUIRE((code.ok() ? IsSound(*code) : absl::IsInvalidArgument(code.status())));
  }
  CHECK(refused > kSeeds / 10);
  CHECK(refused < kSeeds);
}

TEST_CASE("Debug information that claims to unpack to 100 GiB is left out") {
  // 0x800 is SHF_COMPRESSED, and the header gives zlib, the size and the alignment.
  const absl::StatusOr<CodeObject> code = LoadAssembly(
      "s_endpgm\n.section .debug_line\n.byte 0\n.section .packed, \"0x800\"\n.quad 1, 100 << 30, "
      "1, 0",
      {.target = "gfx1100"});
  REQUIRE(code.status() == absl::OkStatus());
  CHECK(code->SourceOf(0).empty());
}

TEST_CASE("Debug information with changed bytes gives some line or none") {
  const std::vector<uint8_t> original = Compile("kernel void k(global int* p) { *p = 1; }", {"-g"});
  REQUIRE_THAT(LoadElf(original)->SourceOf(LoadElf(original)->kernels[0].entry_offset()),
               HasText(":1"));
  unsigned lost = 0;
  for (size_t at = 0; at < original.size(); ++at) {
    std::vector<uint8_t> elf = original;
    elf[at] ^= 0x60;
    const absl::StatusOr<CodeObject> code = LoadElf(elf);
    if (!code.ok() || code->kernels.empty()) continue;
    lost += code->SourceOf(code->kernels[0].entry_offset()).empty() ? 1 : 0;
  }
  CHECK(lost > 10);
}

TEST_CASE("An image above the limit is refused before it is allocated") {
  CHECK_THAT(ErrorOf(LoadAssembly("s_endpgm\n.comm huge, 0x200000000", {.target = "gfx1100"})),
             HasText("limit of 4 GiB"));
}

}  // namespace
}  // namespace wavejit
