#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/IRBuilder.h"

namespace wavejit::jit::x86 {

// Computes vectors again where they are needed. Pcode reads and unpacks whole operands before a
// product starts, and LLVM would spill nearly all of them. No register that is still to be read
// may be written while a Repeater is in use.
class Repeater {
 public:
  explicit Repeater(llvm::IRBuilder<>& ir);

  // The same value, with as much of its computation as is safe at the insertion point.
  llvm::Value* Repeat(llvm::Value* value);
  bool CanRepeat(llvm::Instruction* instruction) const { return repeatable_.contains(instruction); }

 private:
  llvm::IRBuilder<>& ir_;
  llvm::DenseSet<llvm::Instruction*> repeatable_;
  llvm::DenseMap<llvm::Instruction*, llvm::Instruction*> copies_;
};

}  // namespace wavejit::jit::x86
