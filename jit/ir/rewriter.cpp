#include "jit/ir/rewriter.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace wavejit::jit::ir {

Rewriter::Rewriter(Function& function)
    : ir(function),
      live_(FindLive(function)),
      old_(std::exchange(function.nodes, {})),
      new_(old_.size()) {
  for (Block& block : function.all_blocks) {
    block.phis.clear();
    block.nodes.clear();
    block.terminator = nullptr;
  }
}

void Rewriter::Run(Rule rule) {
  for (const Node& old : old_) {
    if (!live_[old.id]) continue;
    ir.block = old.block;
    Node* replacement = rule ? rule(old) : nullptr;
    new_[old.id] = replacement != nullptr ? replacement : Copy(old);
  }
  for (const auto& [phi, operand] : phis_) {
    for (size_t i = 0; i < phi->block->predecessors.size(); ++i)
      phi->operands.push_back(operand(i));
  }
}

llvm::SmallVector<Node*> Rewriter::Operands(const Node& old) {
  return llvm::map_to_vector(old.operands, [&](const Node* each) { return (*this)[each]; });
}

Node* Rewriter::Copy(const Node& old) {
  if (old.op == Op::kPhi) return Phi(old, [this, &old](size_t i) { return (*this)[old[i]]; });
  if (old.op == Op::kPair) return ir.Pair((*this)[old[0]], (*this)[old[1]]);
  if (Floats(old.op) && !IsLeaf(old.op))
    return ir.Apply(old.op, old.type, Operands(old), old.from, old.immediate);
  Node copy = old;
  for (Node*& operand : copy.operands) operand = (*this)[operand];
  return ir.Make(std::move(copy));
}

Node* Rewriter::Phi(Node like, std::function<Node*(size_t)> operand) {
  like.operands.clear();
  return phis_.emplace_back(ir.Make(std::move(like)), std::move(operand)).first;
}

}  // namespace wavejit::jit::ir
