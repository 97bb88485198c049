#pragma once

#include "jit/front/flow_graph.h"

namespace wavejit::jit {

// Follows the masks in which code saves EXEC, to find where every lane is active. It fills in each
// instruction's `has_all_lanes`. The scalars' liveness must be known.
void FindFullExec(FlowGraph& graph, bool is_full_at_root);

}  // namespace wavejit::jit
