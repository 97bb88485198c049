#pragma once

#include <optional>

#include "jit/x86/builder.h"

namespace wavejit::jit::x86 {

// The arguments of pcode's `matmul`, which docs/pcode.md describes.
struct MatrixProduct {
  Value a, a_starts, a_steps;
  Value b, b_starts, b_steps;
  Value factor;
  Value selectors;
  Value c;
  unsigned dwords = 1;  // Neighbouring elements that make one factor.
};

// With `rows`, 32-bit sums are also stored there, each as soon as it is whole.
Value LowerMatrixProduct(Builder& builder, const MatrixProduct& product, llvm::Value* rows);

// Loads a step's parameter. One that is loaded `again` need not have been kept.
using LoadParameter = llvm::function_ref<Value(unsigned place, bool again)>;

// Pcode's `matmul_by`. `step` makes a sum from its parameters, with a builder of a few lanes.
Value LowerSteppedProduct(Builder& builder, const MatrixProduct& product, unsigned products,
                          llvm::function_ref<Value(Builder&, LoadParameter)> step);

}  // namespace wavejit::jit::x86
