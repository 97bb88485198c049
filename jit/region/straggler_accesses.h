#pragma once

#include "jit/region/lane_state.h"
#include "lib/machine/stragglers.h"

namespace wavejit::jit {

// Replaces each of a straggler's translations with a check of its bounds and, if the loop stores,
// an entry in the round's log. It fills in what `facts` says of them. False if they are too many or
// too wide for the log. `places` is as in LanePaths.
bool LowerAccesses(Builder& builder, LaneState& state, const LaneFunction& lane,
                   llvm::ArrayRef<uint32_t> places, llvm::Value* trip, StragglerLoop& facts);

}  // namespace wavejit::jit
