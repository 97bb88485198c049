#pragma once

#include <optional>

#include "jit/region/graph.h"

namespace wavejit::jit {

// A loop as compilers write one that lanes leave at different times: its nodes run in one order,
// some are skipped while no lane is active, and it ends when none is left.
struct LoopChain {
  struct Link {
    const RegionGraph::Node* node;
    std::optional<unsigned> skips_to;  // A later link, if EXEC is 0 after this one.
    bool may_be_skipped = false;
  };

  llvm::SmallVector<Link, 4> links;
  unsigned after;  // The node that follows the loop.
};

// Nothing unless such a loop starts at `head`, and no lane's work in it needs another lane.
std::optional<LoopChain> FindLoopChain(const RegionGraph& graph, unsigned head);

// With more lanes than this, a loop is quicker as a wave. A wave's gather costs the same however
// few lanes are active, and so does each of its chunks.
inline unsigned MostStragglers(const Geometry& geometry, bool gathers, bool leaps) {
  if (leaps) return geometry.wave_size / 4;
  return gathers ? geometry.wave_size / 4 : geometry.chunks();
}

}  // namespace wavejit::jit
