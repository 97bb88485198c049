#pragma once

#include <vector>

#include "jit/region/graph.h"
#include "jit/slot.h"

namespace wavejit::jit {

// The nodes that a wave passes from the root to its end if it takes no conditional branch, other
// than to leave a loop or to go round a call, a trap or long code. If that path is still long or
// has a barrier in a loop, it stops at the last barrier before then, or is empty.
std::vector<unsigned> FindShortcut(const RegionGraph& graph);

// The path is chosen by estimates, which lowering it may prove too low.
bool IsTooLongForShortcut(const Geometry& geometry, size_t ir_instructions);

// For each place on the path, the nodes of the loop that starts there, if any. Such loops nest.
std::vector<llvm::ArrayRef<unsigned>> LoopsInShortcut(const RegionGraph& graph);

ShortcutNeeds NeedsOfShortcut(const RegionGraph& graph);

bool EndsInBarrier(const RegionGraph::Node& node);

// The registers that a shortcut brings to a node where its paths join, or from before a barrier.
inline Live CarriedTo(const RegionGraph& graph, unsigned index) {
  return graph.nodes[index].live_in & graph.named;
}

bool CarriesFewTo(const RegionGraph& graph, unsigned index);

}  // namespace wavejit::jit
