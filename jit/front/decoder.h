#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "lib/isa/disassembler.h"
#include "lib/pcode/checker.h"

namespace wavejit::jit {

struct RegisterFile {
  unsigned wave_size;
  unsigned vectors;
};

struct Decoded {
  Disassembly disassembly;
  pcode::Words words = {};
  // Two for a dual-issue pair, and none if the specs lack the instruction.
  absl::InlinedVector<const pcode::Semantics*, 2> halves;
};

// Finds the pcode for machine code. Not thread-safe.
class Decoder {
 public:
  Decoder(const Target& target, const pcode::Generation& generation, unsigned wave_size);

  const RegisterFile& registers() const { return registers_; }
  // The sorted names of the instructions that may be approximate.
  const std::vector<std::string>& approximate() const { return approximate_; }

  // The instruction at the start of `code`; nothing if the target has none with those bits.
  std::optional<Decoded> Decode(std::span<const uint8_t> code, uint64_t pc);

 private:
  std::optional<Disassembly> Disassemble(const pcode::Words& words, size_t bytes,
                                         uint64_t pc) const;
  const pcode::Semantics* Find(const std::string& mnemonic, const pcode::Words& words, bool second);

  const pcode::Generation& generation_;
  RegisterFile registers_;
  std::vector<std::string> approximate_;
  Disassembler disassembler_;
  pcode::Checker checker_;
  absl::flat_hash_map<std::pair<const pcode::Definition*, const pcode::Encoding*>,
                      const pcode::Semantics*>
      checked_;
};

}  // namespace wavejit::jit
