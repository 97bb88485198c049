#pragma once

#include "jit/loop_passes.h"
#include "jit/lower/builder.h"
#include "jit/region/usual_path.h"

namespace wavejit::jit {

// Each puts a leap before a scalar loop's trip: quicker code that passes over the trips that keep
// to the path. Each gives false, and changes nothing, if the loop does not suit.

// Looks at a host vector of trips at once. The path must be the only likely way round, its loads
// must be consecutive, and no variable may depend on itself other than by counting.
bool AddVectorLeap(const UsualPath& path, LoopPasses& passes, const Geometry& geometry);

// Runs the trips in a loop of their own, where one count replaces every test of a counter.
bool AddScalarLeap(const UsualPath& path, LoopPasses& passes);

}  // namespace wavejit::jit
