#pragma once

#include "llvm/IR/Function.h"

namespace wavejit::jit::x86 {

// Lets an AVX2 host run, and so test, the IR that is made for AVX-512. LLVM splits ordinary wide
// vectors itself; this splits the host instructions that lowering names.
void HalveVectors(llvm::Function& function);

}  // namespace wavejit::jit::x86
