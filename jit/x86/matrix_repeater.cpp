#include "jit/x86/matrix_repeater.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"

namespace wavejit::jit::x86 {
namespace {

template <typename Object>
bool Reaches(const llvm::Instruction& instruction) {
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  return address != nullptr && llvm::isa<Object>(llvm::getUnderlyingObject(address));
}

// Of memory, only the wave's registers are sure to hold the same while the stack is written.
bool GivesTheSameLater(const llvm::Instruction& instruction) {
  return !llvm::isa<llvm::PHINode>(instruction) &&
         (!instruction.mayReadFromMemory() || Reaches<llvm::Argument>(instruction));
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
    const bool is_loop = llvm::is_contained(llvm::predecessors(block), block);
    for (llvm::Instruction& instruction : llvm::reverse(*block)) {
      if (instruction.mayWriteToMemory() && !Reaches<llvm::AllocaInst>(instruction)) return;
      if (!is_loop && instruction.getType()->isVectorTy() && GivesTheSameLater(instruction)) {
        repeatable_.insert(&instruction);
      }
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

}  // namespace wavejit::jit::x86
