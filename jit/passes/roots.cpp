#include "jit/passes/roots.h"

#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit::ir {

// After Braun and others, "Simple and Efficient Construction of Static Single Assignment Form".
Roots::Roots(const Function& function, llvm::function_ref<const Node*(const Node&)> parent)
    : parents_(function.nodes.size()) {
  const std::vector<bool> live = FindLive(function);
  std::vector<const Node*> phis;
  for (const Node& node : function.nodes) {
    if (!live[node.id]) continue;
    if (node.op == Op::kPhi) phis.push_back(&node);
    parents_[node.id] = parent(node);
  }
  const auto resolve = [&](const Node* phi) {
    const Node* only = nullptr;
    for (const Node* operand : phi->operands) {
      const Node* root = Of(operand);
      if (root == phi || root == only) continue;
      if (only != nullptr) return false;
      only = root;
    }
    parents_[phi->id] = only;
    return true;
  };
  while (std::erase_if(phis, resolve) != 0) has_phis_ = true;
}

const Node* Roots::Of(const Node* node) {
  const Node* root = node;
  while (parents_[root->id] != nullptr) root = parents_[root->id];
  while (node != root) node = std::exchange(parents_[node->id], root);
  return root;
}

}  // namespace wavejit::jit::ir
