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
};

Value LowerMatrixProduct(Builder& builder, const MatrixProduct& product);

}  // namespace wavejit::jit::x86
