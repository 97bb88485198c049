#pragma once

#include <vector>

#include "jit/region/graph.h"
#include "jit/slot.h"

namespace wavejit::jit {

// The nodes that a wave passes from the root to its end if it takes no conditional branch. If that
// path loops or is long, it stops at the last barrier before then, or is empty. A shortcut only
// saves what it costs to start a wave and to give it turns.
std::vector<unsigned> FindShortcut(const RegionGraph& graph);

ShortcutNeeds NeedsOfShortcut(const RegionGraph& graph);

bool EndsInBarrier(const RegionGraph::Node& node);

// Whether few enough registers are live for a shortcut to bring them to the node by a second path,
// or from before a barrier.
bool HasFewLiveRegisters(const RegionGraph::Node& node);

}  // namespace wavejit::jit
