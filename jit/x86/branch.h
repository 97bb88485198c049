#pragma once

#include "jit/x86/builder.h"

namespace wavejit::jit::x86 {

// Ends each of the blocks with a jump to a new one, where code then goes.
void JoinArms(Builder& builder, llvm::ArrayRef<llvm::BasicBlock*> arms);
// After JoinArms: the value from whichever arm ran.
Value MergeArms(Builder& builder, llvm::ArrayRef<llvm::BasicBlock*> arms,
                llvm::ArrayRef<Value> values);

// A host loop over the lanes of a mask, in order. `body` gets each one's number as an i64.
void ForEachLane(Builder& builder, const Value& mask,
                 llvm::function_ref<void(llvm::Value* lane)> body);

// Goes on where the condition does not hold. `leave` must end the block that it is given.
void LeaveIf(Builder& builder, llvm::Value* condition, llvm::function_ref<void()> leave,
             bool is_rare = true);

// A host branch on a uniform condition. Code goes to the first arm from construction, to the second
// from `Otherwise`, and after both from `Join`.
class Branch {
 public:
  // `likely` says which way it mostly goes, if that is known.
  Branch(Builder& builder, const Value& condition, std::optional<bool> likely = {});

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

}  // namespace wavejit::jit::x86
