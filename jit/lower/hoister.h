#pragma once

#include <optional>

#include "jit/lower/group_loop.h"
#include "llvm/ADT/SetVector.h"

namespace wavejit::jit {

// Moves what a shortcut computes and assumes to one of two places. The workgroup's prologue takes
// what is the same for all its waves. What follows from a loop's variables goes to the guard, which
// runs before each block of the kernel's.
class Hoister {
 public:
  Hoister(Builder& builder, GroupLoop& groups) : builder_(builder), groups_(groups) {}

  // Code whose operands are all hoisted goes before this.
  llvm::Instruction* place() const {
    return guard_ ? guard_->block->getTerminator() : groups_.end_of_prologue();
  }
  // False if the value cannot be had at that place.
  bool Hoist(const Value& value);
  // Unless the hoisted condition holds, the guard fails. With no guard, the function returns
  // kContinue before any wave has run.
  void Assume(const Value& condition);

  // Around code that a wave may skip or repeat. It goes to `failed` instead if the guard fails.
  void BeginGuard();
  void EndGuard(llvm::BasicBlock* failed);
  bool is_guarded() const { return guard_.has_value(); }

  // While there are any variables, all code must be guarded.
  void AddVariable(llvm::Value* variable) { in_trip_.insert(variable); }
  bool has_variables() const { return !in_trip_.empty(); }
  void ForgetVariables();

 private:
  // A value is as late in this list as its latest operand.
  enum Level : uint8_t { kGroup, kTrip, kUnhoistable };

  struct Guard {
    llvm::BasicBlock* block;
    llvm::SmallPtrSet<const llvm::BasicBlock*, 32> earlier;
    llvm::SetVector<llvm::Value*> conditions;
  };

  Level Lift(llvm::Value* value);

  Builder& builder_;
  GroupLoop& groups_;
  std::optional<Guard> guard_;
  llvm::SmallPtrSet<llvm::Value*, 32> in_trip_;
  llvm::SmallPtrSet<llvm::Value*, 32> unhoistable_;
  llvm::SmallPtrSet<llvm::Value*, 32> tested_;
};

}  // namespace wavejit::jit
