#pragma once

#include <optional>

#include "jit/compiler.h"
#include "jit/region/loop_chain.h"
#include "lib/machine/stragglers.h"

namespace wavejit::jit {

// The arguments of RunStragglers, and the most active lanes for which it is likely to pay.
struct StragglerForm {
  llvm::Function* function;
  StragglerLoop facts;
  unsigned most_lanes;
  bool leaps;
  unsigned after;  // As in the chain.
};

// Nothing if one lane's work may depend on another's, other than through memory.
std::optional<StragglerForm> LowerStragglerLoop(const Compiler& compiler, llvm::Module& module,
                                                const RegionGraph& graph, const LoopChain& chain,
                                                const std::string& name);

}  // namespace wavejit::jit
