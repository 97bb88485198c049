#pragma once

#include "jit/lower/builder.h"
#include "lib/pcode/tree.h"

namespace wavejit::jit {

// Whether an `if` only computes, and enough that skipping an arm repays a host branch.
bool IsWorthBranching(const pcode::Node& conditional);
// Whether an `if` chooses between scratch and other memory, or skips a rare kind of access, and
// writes no register.
bool ChoosesAccess(const pcode::Node& conditional);

// Ends each of the blocks with a jump to a new one, where code then goes.
void JoinArms(Builder& builder, llvm::ArrayRef<llvm::BasicBlock*> arms);
// After JoinArms: the value from whichever arm ran.
Value MergeArms(Builder& builder, llvm::ArrayRef<llvm::BasicBlock*> arms,
                llvm::ArrayRef<Value> values);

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
};

// Gives the value of the first arm whose condition holds. An arm may lie within a Branch.
class Choice {
 public:
  explicit Choice(Builder& builder) : builder_(builder) {}

  // Afterwards, code goes where the condition does not hold.
  void If(const Value& condition, llvm::function_ref<Value()> arm, bool likely = false);
  // Joins the arms.
  Value Otherwise(const Value& last);

 private:
  Builder& builder_;
  llvm::SmallVector<llvm::BasicBlock*, 4> arms_;
  std::vector<Value> values_;
};

}  // namespace wavejit::jit
