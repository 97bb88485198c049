#pragma once

#include "jit/region/graph.h"

namespace wavejit::jit {

// Sets `is_shared`. Compilers do some scalar work, such as a reciprocal, in vector registers and
// read it back from the first lane. A lane that runs alone can read its own instead.
void MarkSharedValues(RegionGraph::Node& node);

}  // namespace wavejit::jit
