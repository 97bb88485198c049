#include "jit/front/decoder.h"

#include <algorithm>
#include <cstring>

namespace wavejit::jit {

Decoder::Decoder(const Target& target, const pcode::Generation& generation, unsigned wave_size)
    : generation_(generation),
      registers_{wave_size, target.vector_registers},
      disassembler_(target, wave_size),
      checker_(generation, wave_size) {
  for (const auto& [name, definition] : generation.definitions()) {
    if (definition.decl->approximate) approximate_.push_back(name);
  }
}

std::optional<Disassembly> Decoder::Disassemble(const pcode::Words& words, size_t bytes,
                                                uint64_t pc) const {
  const auto decode = [&](const pcode::Words& tried) {
    return disassembler_.Decode({reinterpret_cast<const uint8_t*>(tried.data()), bytes}, pc);
  };
  if (std::optional<Disassembly> found = decode(words)) return found;
  // Hardware ignores the fields that an instruction does not use. MC wants one value in each.
  for (const pcode::Encoding& encoding : generation_.encodings()) {
    if (!encoding.Matches(words)) continue;
    for (unsigned subset = 1; subset < 1U << encoding.spare.size(); ++subset) {
      pcode::Words cleared = words;
      for (size_t i = 0; i < encoding.spare.size(); ++i) {
        const auto [field, value] = encoding.spare[i];
        if ((subset >> i & 1) == 0) continue;
        const uint32_t mask = pcode::MaskOf(field);
        cleared[field.low / 32] &= ~mask;
        cleared[field.low / 32] |= mask & uint64_t{value} << field.low % 32;
      }
      if (std::optional<Disassembly> found = decode(cleared)) return found;
    }
  }
  return std::nullopt;
}

const pcode::Semantics* Decoder::Find(const std::string& mnemonic, const pcode::Words& words,
                                      bool second) {
  const pcode::Definition* definition = generation_.Find(mnemonic);
  if (definition == nullptr) return nullptr;
  const pcode::Encoding* encoding = generation_.EncodingOf(words, *definition, second);
  if (encoding == nullptr) return nullptr;
  const auto [entry, is_new] = checked_.try_emplace({definition, encoding});
  if (is_new) entry->second = checker_.Check(*definition, *encoding).value_or(nullptr);
  return entry->second;
}

std::optional<Decoded> Decoder::Decode(std::span<const uint8_t> code, uint64_t pc) {
  pcode::Words words = {};
  const size_t bytes = std::min(code.size(), sizeof words);
  if (bytes == 0) return std::nullopt;
  std::memcpy(words.data(), code.data(), bytes);
  std::optional<Disassembly> disassembly = Disassemble(words, bytes, pc);
  if (!disassembly) return std::nullopt;

  Decoded decoded = {*std::move(disassembly)};
  std::memcpy(decoded.words.data(), words.data(), decoded.disassembly.size);
  decoded.halves = {Find(decoded.disassembly.Mnemonic(), decoded.words, false)};
  if (const std::string second = decoded.disassembly.SecondMnemonic(); !second.empty()) {
    decoded.halves.push_back(Find(second, decoded.words, true));
  }
  if (std::ranges::count(decoded.halves, nullptr) != 0) decoded.halves.clear();
  return decoded;
}

}  // namespace wavejit::jit
