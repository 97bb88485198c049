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

}  // namespace wavejit::jit
