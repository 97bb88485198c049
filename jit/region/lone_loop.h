#pragma once

#include <map>

#include "jit/region/lone_loop_choice.h"
#include "jit/region/region_state.h"

namespace wavejit::jit {

// Adds scalar code for the loop, for a wave whose EXEC is 1. Code must be in the function's entry
// block, and gets stack variables to promote. `go_to` ends a block that leaves for another node,
// with the registers in memory. Gives the block that enters it for each of its heads.
std::map<unsigned, llvm::BasicBlock*> LowerLoneLoop(Builder& builder, RegionState& region,
                                                    const RegionGraph& graph, const LoneLoop& loop,
                                                    llvm::function_ref<void(unsigned)> go_to);

}  // namespace wavejit::jit
