#pragma once

#include "jit/region/graph.h"

namespace wavejit::jit {

// A loop that seems to be for one lane: it uses no work-item's id, as under `if (id == 0)`, or
// there is only one. It is the nodes from `first` to `last`, which lie in one function and branch
// only within the region.
struct LoneLoop {
  bool Has(unsigned index) const { return index >= first && index <= last; }

  unsigned first;
  unsigned last;
};

// Takes the outermost of nested ones.
std::vector<LoneLoop> FindLoneLoops(const RegionGraph& graph);

}  // namespace wavejit::jit
