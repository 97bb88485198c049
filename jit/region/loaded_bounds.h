#pragma once

#include "jit/region/lane_function.h"
#include "llvm/Analysis/LoopInfo.h"

namespace wavejit::jit {

// A compiler loads a loop's bound again in each trip, unless it knows that no store reaches it.
// This loads such bounds before the loop instead, so that the trips can be counted, and marks their
// translations for the plan to check. It also sets the lane's `has_bounds`.
void HoistLoadedBounds(LaneFunction& lane, const Geometry& geometry, const llvm::Loop& loop);

}  // namespace wavejit::jit
