#pragma once

#include "jit/ir/builder.h"

namespace wavejit::jit::ir {

// Registers hold a 64-bit value as two dwords, which machine code adds with a carry. This gives the
// 64-bit operation that made both, or null.
Node* WholeOf(Builder& builder, Node* low, Node* high);

}  // namespace wavejit::jit::ir
