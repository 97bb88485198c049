#include "jit/x86/product_operands.h"

#include <bit>

#include "jit/ir/operands.h"

namespace wavejit::jit::x86 {
namespace {

Value SelectorOffsets(Builder& builder, const Value& selectors, unsigned element_bytes) {
  const unsigned row_bits = std::countr_zero(builder.geometry.wave_size * element_bytes);
  std::vector<Value> offsets;
  for (const Value& selector : *selectors.elements) {
    const Value row = builder.Apply(Op::kAnd, selector, ir::MatmulOperands::kSelectorReach - 1);
    offsets.push_back(builder.Apply(Op::kShiftLeft, row, row_bits));
  }
  return Value::Array(std::move(offsets));
}

}  // namespace

ProductOperands MapOperands(Builder& builder, const MatrixProduct& product) {
  const bool sparse = product.selectors.type.is_array();
  auto a =
      MatrixOperand::Map(builder, product.a, product.a_starts, product.a_steps, product.dwords);
  auto b = MatrixOperand::Map(builder, product.b, product.b_starts, product.b_steps,
                              (sparse ? ir::MatmulOperands::kSelectorReach : 1) * product.dwords);
  std::optional<MatrixOperand> offsets;
  if (sparse)
    offsets =
        a.Over(SelectorOffsets(builder, product.selectors, b.element_bytes() * product.dwords));
  return {std::move(a), std::move(b), std::move(offsets), product.a_steps.type.length,
          product.c.type.element() == pcode::kI32};
}

void StageOperands(ProductOperands& operands, const Value& factor, Repeater& repeater) {
  const Value one = Value::Known(pcode::kF32, std::bit_cast<uint32_t>(1.0F));
  if (operands.b_offsets) operands.b_offsets->Stage("selectors", one, false, repeater);
  operands.b.Stage("matrix_b", one, false, repeater);
  operands.a.Stage("matrix_a", factor, true, repeater);
}

}  // namespace wavejit::jit::x86
