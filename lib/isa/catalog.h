#pragma once

#include <cstdint>
#include <vector>

#include "lib/isa/target.h"

namespace wavejit {

// The machine code of one instance of each opcode that LLVM has for the target. The specs play no
// part in it. Operands are v0 where that is allowed, and modifiers are clear.
std::vector<std::vector<uint8_t>> EncodeEveryOpcode(const Target& target, unsigned wave_size);

}  // namespace wavejit
