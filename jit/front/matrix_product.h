#pragma once

#include "jit/front/typed.h"

namespace wavejit::jit {

// Takes the arguments of pcode's `matmul`, which docs/pcode.md describes. Nothing if the types
// disagree, or a map is not constant or leaves its operand.
std::optional<Typed> LowerMatrixProduct(ir::Builder& builder, llvm::ArrayRef<Typed> arguments);

// Likewise for the arrays of `matmul_by`. `step` makes a sum from its a, b and c.
std::optional<Typed> LowerSteppedProduct(ir::Builder& builder, llvm::ArrayRef<Typed> arrays,
                                         unsigned products,
                                         llvm::function_ref<Typed(llvm::ArrayRef<Typed>)> step);

}  // namespace wavejit::jit
