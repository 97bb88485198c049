#pragma once

#include <vector>

#include "jit/lower/wave_state.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace wavejit::jit {

// A host loop over workgroups that follow each other along x, at most Wave::later_groups more.
// Each starts with a prologue of values and tests. What they all share of it runs only once.
class GroupLoop {
 public:
  // Ends the entry block. A failed test returns kContinue, with the Wave at its workgroup's start.
  GroupLoop(Builder& builder, WaveState& state, unsigned id_register);

  // Code for the prologue goes before this.
  llvm::Instruction* end_of_prologue() const { return prologue_.back()->getTerminator(); }
  bool IsInPrologue(const llvm::Instruction& instruction) const {
    return before_body_.contains(instruction.getParent());
  }
  // Loads a scalar register in the prologue, again for each workgroup.
  Value ReadEachTime(unsigned number);
  void Test(llvm::Value* condition);

  // Follows a workgroup's last wave. Code then follows the last workgroup.
  void Close(llvm::function_ref<void()> prepare_first_wave);
  // Comes after all other code.
  void Finish();

 private:
  bool IsShared(const llvm::Instruction& instruction) const;

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  WaveState& state_;
  unsigned id_register_;
  llvm::BasicBlock* entry_;
  llvm::BasicBlock* give_up_;
  std::vector<llvm::BasicBlock*> prologue_;  // All but the last end in a test.
  llvm::SmallPtrSet<const llvm::BasicBlock*, 32> before_body_;
  llvm::SmallPtrSet<const llvm::Value*, 32> unshared_;
  std::vector<llvm::BasicBlock*> repeats_;  // They have no branch yet.
};

}  // namespace wavejit::jit
