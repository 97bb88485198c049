#pragma once

#include "jit/front/typed.h"

namespace wavejit::jit {

// Takes the arguments of pcode's `matmul`, which docs/pcode.md describes. Nothing if the types
// disagree, or a map is not constant or leaves its operand.
std::optional<Typed> LowerMatrixProduct(ir::Builder& builder, llvm::ArrayRef<Typed> arguments);

}  // namespace wavejit::jit
