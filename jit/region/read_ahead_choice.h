#pragma once

#include "jit/region/graph.h"

namespace wavejit::jit {

// Sets `reads_ahead` for the loads that may walk a row, in each loop that leaves global memory as
// it is, if there are buffers for them all.
void ChooseReadAhead(RegionGraph& graph);

}  // namespace wavejit::jit
