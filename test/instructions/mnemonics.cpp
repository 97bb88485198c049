#include "test/instructions/mnemonics.h"

#include <bit>
#include <vector>

namespace wavejit {
namespace {

using pcode::Encoding;
using pcode::Words;

// The opcode is up to ten neighbours among the bits of the first dword that are neither fixed nor
// in a field, or else in a small field that the encoding inherits and does not use.
std::vector<uint32_t> OpcodePlaces(const Encoding& encoding) {
  std::vector<uint32_t> places;
  uint32_t free = ~encoding.mask[0];
  for (const auto& [name, bits] : encoding.fields) {
    if (bits.low >= 32) continue;
    free &= ~pcode::MaskOf(bits);
    if (bits.width == 8) places.push_back(pcode::MaskOf(bits));
  }
  if (std::popcount(free) <= 11) {
    places.push_back(free);
  } else {
    for (uint32_t window = 0x3ff; window < 1U << 31; window <<= 1) places.push_back(free & window);
  }
  return places;
}

// Some opcodes decode only with a flag set, a null register or a vector register in some field.
std::set<Words> OperandChoices(const Encoding& encoding) {
  std::set<Words> choices = {encoding.value};
  for (const uint32_t operand : {1, 124, 256}) {
    for (const auto& [name, bits] : encoding.fields) {
      Words words = encoding.value;
      const unsigned dword = bits.low / 32;
      words[dword] |= (operand << bits.low % 32) & pcode::MaskOf(bits) & ~encoding.mask[dword];
      choices.insert(words);
    }
  }
  return choices;
}

void AddMnemonics(const Disassembler& disassembler, const Encoding& encoding, uint32_t opcode_bits,
                  std::set<std::string>& mnemonics) {
  const std::set<Words> choices = OperandChoices(encoding);
  uint32_t opcode = 0;
  do {
    for (Words words : choices) {
      words[0] |= opcode;
      const std::optional<Disassembly> decoded =
          disassembler.Decode({reinterpret_cast<const uint8_t*>(words.data()), sizeof(words)}, 0);
      if (!decoded) continue;
      mnemonics.insert({decoded->Mnemonic(), decoded->SecondMnemonic()});
      break;
    }
    opcode = (opcode - opcode_bits) & opcode_bits;  // The next subset of the bits.
  } while (opcode != 0);
}

}  // namespace

std::set<std::string> MnemonicsKnownToLlvm(const Target& target,
                                           const pcode::Generation& generation) {
  const Disassembler disassembler(target, target.wave_size);
  std::set<std::string> mnemonics;
  for (const Encoding& encoding : generation.encodings()) {
    if (encoding.second) continue;  // The first half's opcode bits include its own.
    for (const uint32_t opcode_bits : OpcodePlaces(encoding)) {
      AddMnemonics(disassembler, encoding, opcode_bits, mnemonics);
    }
  }
  mnemonics.erase("");
  return mnemonics;
}

}  // namespace wavejit
