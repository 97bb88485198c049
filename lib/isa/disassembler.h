#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "lib/isa/target.h"

namespace wavejit {

inline constexpr unsigned kMaxInstructionBytes = 20;

// Registers LLVM's AMDGPU MC layer, once.
void InitializeAmdgpuMc();

struct Disassembly {
  unsigned size;  // In bytes, with the literal.
  std::string text;

  // The instruction's name without an encoding suffix such as _e32.
  std::string Mnemonic() const;
  // The name of the second half of a dual-issue pair, or "".
  std::string SecondMnemonic() const;
};

// Names and prints machine code through LLVM MC. Not thread-safe.
class Disassembler {
 public:
  Disassembler(const Target& target, unsigned wave_size);
  ~Disassembler();

  // The instruction at the start of `code`; nothing if the target has no such instruction.
  std::optional<Disassembly> Decode(std::span<const uint8_t> code, uint64_t address) const;

 private:
  struct Mc;
  std::unique_ptr<Mc> mc_;
};

}  // namespace wavejit
