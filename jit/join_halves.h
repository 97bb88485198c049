#pragma once

#include "llvm/IR/Function.h"

namespace wavejit::jit {

// Registers hold a 64-bit scalar as two dwords, and RDNA adds them with a carry. This turns such
// pairs of sums and of loop variables into i64s, which LLVM's loop analysis can follow.
void JoinHalves(llvm::Function& function);

}  // namespace wavejit::jit
