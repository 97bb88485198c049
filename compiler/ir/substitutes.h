// Simpler operations in place of a flat one that no instruction computes. Each gives null if it
// knows none.
#pragma once

#include "compiler/support.h"

namespace wavejit::compiler {

Value* SubstituteIntegers(Builder& b, Instruction& operation);
Value* SubstituteFloats(Builder& b, Instruction& operation);

}  // namespace wavejit::compiler
