#pragma once

#include "jit/region/graph.h"

namespace llvm {
class Function;
}

namespace wavejit::jit {

// Lowers the graph's shortcut for workgroups of its shape. It takes a wave that is at its start,
// then each later wave in the same memory, and then those of Wave::later_groups, until one leaves
// the path or the last ends. That one is given back. If a workgroup's addresses are not as regular
// as assumed, it is that workgroup's first, still at its start.
// With barriers, it must begin at wave 0. Each wave is then left in Wave::parked as it reaches one.
void LowerShortcut(const RegionGraph& graph, llvm::Function& function);

}  // namespace wavejit::jit
