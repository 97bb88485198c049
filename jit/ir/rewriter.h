#pragma once

#include <functional>

#include "jit/ir/builder.h"

namespace wavejit::jit::ir {

// Builds a function's nodes again, in their order and in the same blocks. Dead ones are dropped,
// and the rest are simplified anew. Every pass that changes values works in this way.
class Rewriter {
 public:
  // Gives what stands for an old node, or null to have it copied.
  using Rule = llvm::function_ref<Node*(const Node& old)>;

  // The old nodes last as long as this does.
  explicit Rewriter(Function& function);

  void Run(Rule rule = {});

  // What stands for an old node. One that has not been visited must float, and is copied now.
  Node* operator[](const Node* old) {
    if (new_[old->id] == nullptr) new_[old->id] = Copy(*old);
    return new_[old->id];
  }
  llvm::SmallVector<Node*> Operands(const Node& old);
  Node* Copy(const Node& old);
  // Adds a phi to the current block. Once all is visited, `operand` gives each predecessor's value.
  Node* Phi(Node like, std::function<Node*(size_t predecessor)> operand);

  Builder ir;

 private:
  std::vector<bool> live_;
  std::deque<Node> old_;
  std::vector<Node*> new_;
  std::vector<std::pair<Node*, std::function<Node*(size_t)>>> phis_;
};

}  // namespace wavejit::jit::ir
