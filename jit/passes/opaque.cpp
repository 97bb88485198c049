#include "jit/ir/rewriter.h"
#include "jit/passes/passes.h"

namespace wavejit::jit::ir {

void SettleOpaque(Function& function, PassContext& /*context*/) {
  if (llvm::none_of(function.nodes, [](const Node& node) { return node.op == Op::kOpaque; }))
    return;
  Rewriter rewriter(function);
  rewriter.Run(
      [&](const Node& old) { return old.op == Op::kOpaque ? rewriter.ir.Bool(true) : nullptr; });
}

}  // namespace wavejit::jit::ir
