#include "jit/ir/rewriter.h"
#include "jit/passes/demands.h"
#include "jit/passes/passes.h"

namespace wavejit::jit::ir {

void DropMerges(Function& function, PassContext& /*context*/) {
  Demands demands(function);
  const auto keeps_nothing = [&](const Node& node) { return demands.KeepsNothing(node); };
  if (!demands.Run() || llvm::none_of(function.nodes, keeps_nothing)) return;
  Rewriter rewriter(function);
  rewriter.Run([&](const Node& old) { return keeps_nothing(old) ? rewriter[old[1]] : nullptr; });
}

}  // namespace wavejit::jit::ir
