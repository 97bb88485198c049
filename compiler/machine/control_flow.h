#pragma once

#include "compiler/machine/code.h"
#include "compiler/machine/emitter.h"

namespace wavejit::compiler {

// Lays a reducible function's blocks out in a line, each loop's together. The wave visits each with
// EXEC set to the lanes that have branched to it, so lanes meet again as early as they can.
void Linearize(llvm::Function& function, Emitter& emitter, MachineCode& code);

}  // namespace wavejit::compiler
