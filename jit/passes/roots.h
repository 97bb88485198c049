#pragma once

#include "jit/ir/function.h"

namespace wavejit::jit::ir {

// Finds the phis whose operands all come from one other value, their root.
class Roots {
 public:
  // `parent` gives the value that a node counts as, or null.
  Roots(const Function& function, llvm::function_ref<const Node*(const Node&)> parent);

  // The node itself, if it has no other root.
  const Node* Of(const Node* node);
  bool has_phis() const { return has_phis_; }

 private:
  std::vector<const Node*> parents_;  // By id.
  bool has_phis_ = false;
};

}  // namespace wavejit::jit::ir
