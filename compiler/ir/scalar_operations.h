#pragma once

#include "compiler/support.h"

namespace wavejit::compiler {

// Refuses floats other than f32.
void RequireSingles(const Type* type);

// One element of an operation that treats its elements alike, on parts (see parts.h). Null if the
// instruction is of another kind.
Value* OnParts(Builder& b, const Instruction& operation, Values parts);

}  // namespace wavejit::compiler
