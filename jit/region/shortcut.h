#pragma once

#include <vector>

#include "jit/region/graph.h"

namespace llvm {
class Function;
}

namespace wavejit::jit {

// The nodes that a wave passes from the root to its end if it takes no branch. None if that path
// loops, waits or is long, since a shortcut only saves what it costs to start a wave.
std::vector<unsigned> FindShortcut(const RegionGraph& graph);

// Lowers the graph's shortcut for a full wave whose v0 counts up from its lane 0, which alone is
// set. If the wave ends there, its registers are untouched and can serve the next. Otherwise it is
// given back at a branch's target, or at its start if its addresses are not as regular as assumed.
void LowerShortcut(const RegionGraph& graph, llvm::Function& function);

}  // namespace wavejit::jit
