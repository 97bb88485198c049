#pragma once

#include "jit/region/loop_series.h"

namespace wavejit::jit {

// Rewrites a lane's function. With kPlanning, it then only puts its trips and starts in the plan.
// Without, it follows the admitted plan, and gives false at an address out of bounds.
void LowerPlan(LaneFunction& lane, const Geometry& geometry, const LoopSeries& series,
               const llvm::Loop& loop, llvm::PredicatedScalarEvolution& assumed);

}  // namespace wavejit::jit
