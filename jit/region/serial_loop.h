#pragma once

#include "jit/compiler.h"
#include "jit/region/serial_driver.h"

namespace wavejit::jit {

// Whether the node with this index is worth giving to LowerSerialLoop.
bool MayRunSerially(const RegionGraph::Node& node, unsigned index);

// Lowers a node that loops to itself as a function that runs the active lanes one after another.
// That is quicker where few lanes are busy, or each has memory of its own. It has a slot function's
// type, takes a wave at the loop's head, and gives a SerialEnd.
// Null if the node does not suit.
llvm::Function* LowerSerialLoop(const Compiler& compiler, llvm::Module& module,
                                const RegionGraph& graph, unsigned index, const std::string& name);

}  // namespace wavejit::jit
