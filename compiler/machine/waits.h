#pragma once

#include "compiler/machine/code.h"
#include "lib/isa/target.h"

namespace wavejit::compiler {

// Waits for each load just before its registers are next touched, or at the end of its block, and
// for everything before a fence. Registers must have their numbers.
void InsertWaits(MachineCode& code, const Target& target);

}  // namespace wavejit::compiler
