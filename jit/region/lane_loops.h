#pragma once

#include "jit/loop_passes.h"

namespace wavejit::jit {

// Notes what a lane loads outside its own loop: registers, sites, bounds and its plan. No lane
// changes those.
void MarkFixedLoads(llvm::Function& lane, const llvm::Loop& loop);

// Speeds up a serial driver's loops over the lanes, which hold copies of such a function.
void TuneLaneLoops(llvm::Function& driver, const Compiler& compiler);

}  // namespace wavejit::jit
