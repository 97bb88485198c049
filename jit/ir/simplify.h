#pragma once

#include "jit/ir/builder.h"

namespace wavejit::jit::ir {

// A cheaper or more telling form of a floating node that is about to be made, or null.
Node* Simplify(Builder& builder, const Node& node);

}  // namespace wavejit::jit::ir
