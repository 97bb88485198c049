#pragma once

#include <optional>

#include "jit/x86/matrix.h"
#include "jit/x86/matrix_operand.h"

namespace wavejit::jit::x86 {

struct ProductOperands {
  MatrixOperand a;
  MatrixOperand b;
  std::optional<MatrixOperand> b_offsets;  // In bytes, for each element of a sparse A.
  unsigned steps;
  bool are_integers;
};

ProductOperands MapOperands(Builder& builder, const MatrixProduct& product);
void StageOperands(ProductOperands& operands, const Value& factor, Repeater& repeater);

}  // namespace wavejit::jit::x86
