#pragma once

#include "compiler/support.h"

namespace wavejit::compiler {

// Spells out block copies, 64-bit divisions, and the integer intrinsics whose meaning depends on a
// width that registers do not have, with simpler operations on the same types.
void ExpandComposites(llvm::Function& kernel);

}  // namespace wavejit::compiler
