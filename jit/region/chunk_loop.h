#pragma once

#include "jit/region/region_state.h"

namespace wavejit::jit {

// Lowers one of a ChunkSchedule's runs. `after` is what is live at its end.
void LowerChunkLoop(Builder& builder, RegionState& state,
                    llvm::ArrayRef<RegionGraph::Instruction> run, const Live& after);

}  // namespace wavejit::jit
