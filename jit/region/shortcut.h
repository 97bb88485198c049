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

// Lowers the graph's shortcut for a regular workgroup. It takes a wave that is at its start, and
// then each later wave in the same memory, until one takes a branch or the last ends. That one is
// given back. If the addresses are not as regular as assumed, it is the first, still at its start.
void LowerShortcut(const RegionGraph& graph, llvm::Function& function);

}  // namespace wavejit::jit
