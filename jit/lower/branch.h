#pragma once

#include "jit/lower/builder.h"
#include "lib/pcode/tree.h"

namespace wavejit::jit {

// Whether an `if` only computes, and enough that skipping an arm repays a host branch.
bool IsWorthBranching(const pcode::Node& conditional);

// A host branch on a uniform condition. Code goes to the first arm from construction, to the second
// from `Otherwise`, and after both from `Join`.
class Branch {
 public:
  Branch(Builder& builder, const Value& condition, bool likely = false);

  void Otherwise();
  void Join();
  // After `Join`: the value from whichever arm ran.
  Value Merge(const Value& yes, const Value& no);

 private:
  Builder& builder_;
  std::array<llvm::BasicBlock*, 2> arms_;  // The last block of each.
  llvm::BasicBlock* join_ = nullptr;
};

}  // namespace wavejit::jit
