#include "jit/lower/matrix_repeater.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"

namespace wavejit::jit {
namespace {

bool UsesStack(const llvm::Instruction& instruction) {
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  return address != nullptr && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
}

// The only way into `block`, if it has one besides its own loop.
llvm::BasicBlock* BlockBefore(llvm::BasicBlock* block) {
  llvm::SmallVector<llvm::BasicBlock*, 2> before(llvm::predecessors(block));
  llvm::erase(before, block);
  return before.size() == 1 ? before.front() : nullptr;
}

}  // namespace

Repeater::Repeater(llvm::IRBuilder<>& ir) : ir_(ir) {
  llvm::DenseSet<llvm::BasicBlock*> seen;
  for (llvm::BasicBlock* block = ir.GetInsertBlock(); block != nullptr && seen.insert(block).second;
       block = BlockBefore(block)) {
    for (llvm::Instruction& instruction : llvm::reverse(*block)) {
      if (UsesStack(instruction) || llvm::isa<llvm::PHINode>(instruction)) continue;
      if (instruction.mayWriteToMemory()) return;
      if (instruction.getType()->isVectorTy()) repeatable_.insert(&instruction);
    }
  }
}

llvm::Value* Repeater::Repeat(llvm::Value* value) {
  auto* original = llvm::dyn_cast<llvm::Instruction>(value);
  if (original == nullptr || !repeatable_.contains(original)) return value;
  if (llvm::Instruction* copy = copies_.lookup(original)) return copy;
  llvm::Instruction* copy = original->clone();
  for (llvm::Use& operand : copy->operands()) operand.set(Repeat(operand));
  return copies_[original] = ir_.Insert(copy);
}

}  // namespace wavejit::jit
