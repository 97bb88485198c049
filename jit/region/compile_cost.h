#pragma once

#include "jit/region/graph.h"

namespace wavejit::jit {

// Estimates whether the region is compiled before patterns could be, and could run this many waves.
// It is for a process that has no pattern yet.
bool IsQuickerThanPatterns(const RegionGraph& graph, double waves);

}  // namespace wavejit::jit
