#pragma once

#include "jit/front/flow_graph.h"
#include "jit/front/kernel_start.h"

namespace wavejit::jit {

// Where the waves of a region come from.
struct RegionEntry {
  // With this, the region starts them. Otherwise each comes with its registers in memory.
  std::optional<KernelStart> kernel;
  bool is_observed = false;  // Whether the registers are read after a wave ends.
};

struct LoweredRegion {
  ir::Function function;
  std::vector<Placement> calls;  // The instructions that kCall names.
};

// The graph must have nodes. This analyses it.
LoweredRegion LowerRegion(FlowGraph& graph, const RegionEntry& entry);

}  // namespace wavejit::jit
