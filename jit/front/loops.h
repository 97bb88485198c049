#pragma once

#include "jit/front/flow_graph.h"

namespace wavejit::jit {

// Puts the nodes in the graph's order, with those of each loop together. It fills in what they say
// of loops, and their frequencies.
void OrderByLoops(FlowGraph& graph, unsigned root);

}  // namespace wavejit::jit
