#pragma once

#include "compiler/patterns/trace.h"

namespace wavejit::compiler {

// Some of LLVM's operations, such as exp2, have no short form in pcode. If the trace gives the
// values of one on edge cases and random inputs, this returns that operation on its sources.
// Otherwise it returns null.
Value* Recognize(const Trace& trace, bool is_approximate);

}  // namespace wavejit::compiler
