#pragma once

#include <vector>

#include "jit/region/graph.h"
#include "jit/slot.h"

namespace wavejit::jit {

// The nodes that a wave passes from the root to its end if it takes no conditional branch, other
// than to leave a loop. If that path is long or has a barrier in a loop, it stops at the last
// barrier before then, or is empty.
std::vector<unsigned> FindShortcut(const RegionGraph& graph);

// For each place on the path, the nodes of the loop that starts there, if any. Such loops nest.
std::vector<llvm::ArrayRef<unsigned>> LoopsInShortcut(const RegionGraph& graph);

ShortcutNeeds NeedsOfShortcut(const RegionGraph& graph);

bool EndsInBarrier(const RegionGraph::Node& node);

// Whether few enough registers are live for a shortcut to bring them to the node by a second path,
// or from before a barrier.
bool HasFewLiveRegisters(const RegionGraph::Node& node);

}  // namespace wavejit::jit
