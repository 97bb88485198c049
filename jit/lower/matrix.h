#pragma once

#include <optional>

#include "jit/lower/builder.h"

namespace wavejit::jit {

// The arguments of pcode's `matmul`, which docs/pcode.md describes.
struct MatrixProduct {
  Value a, a_starts, a_steps;
  Value b, b_starts, b_steps;
  Value factor;
  Value selectors;
  Value c;
};

// Nothing if the types disagree, or a map is not constant or leaves its operand.
std::optional<Value> LowerMatrixProduct(Builder& builder, const MatrixProduct& product);

}  // namespace wavejit::jit
