#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace wavejit::jit {

// Moves before the loop what does not change in it, down to parts of a register.
void RevealInvariants(const llvm::Loop& loop, llvm::ScalarEvolution& evolution);

}  // namespace wavejit::jit
