// Pcode's arithmetic as portable LLVM operations.
#pragma once

#include "compiler/support.h"
#include "lib/pcode/tree.h"

namespace wavejit::compiler {

Type* TypeOf(Builder& b, pcode::Type type);
void RequireNearestEven(const Value* rounding);
// For the operations from kConvert to kRoundEven.
Value* Compute(Builder& b, const pcode::Node& node, Values inputs);

}  // namespace wavejit::compiler
