#include "jit/x86/halve_vectors.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsX86.h"

namespace wavejit::jit::x86 {
namespace {

llvm::Type* HalfOf(llvm::Type* type) {
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector == nullptr ? type : llvm::FixedVectorType::getHalfElementsVectorType(vector);
}

llvm::Value* HalfOf(llvm::IRBuilder<>& ir, llvm::Value* value, unsigned which) {
  auto* half = llvm::dyn_cast<llvm::FixedVectorType>(HalfOf(value->getType()));
  if (half == nullptr) return value;
  const unsigned lanes = half->getNumElements();
  return ir.CreateShuffleVector(value, llvm::createSequentialMask(which * lanes, lanes, 0));
}

llvm::Value* HalfOfResult(llvm::IRBuilder<>& ir, llvm::CallInst& call, unsigned which) {
  if (call.isInlineAsm()) {
    llvm::SmallVector<llvm::Value*, 4> operands;
    llvm::SmallVector<llvm::Type*, 4> types;
    for (llvm::Value* operand : call.args()) {
      operands.push_back(HalfOf(ir, operand, which));
      types.push_back(operands.back()->getType());
    }
    const auto* text = llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
    return ir.CreateCall(
        llvm::InlineAsm::get(llvm::FunctionType::get(HalfOf(call.getType()), types, false),
                             text->getAsmString(), text->getConstraintString(), false),
        operands);
  }
  llvm::Value* indices = HalfOf(ir, call.getArgOperand(1), which);
  const auto from = [&](unsigned source) {
    return ir.CreateIntrinsic(llvm::Intrinsic::x86_avx2_permd,
                              {HalfOf(ir, call.getArgOperand(0), source), indices});
  };
  return ir.CreateSelect(ir.CreateIsNull(ir.CreateAnd(indices, 8)), from(0), from(1));
}

}  // namespace

void HalveVectors(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || !call->getType()->isVectorTy() ||
        (!call->isInlineAsm() &&
         call->getIntrinsicID() != llvm::Intrinsic::x86_avx512_permvar_si_512)) {
      continue;
    }
    if (call->getArgOperand(0)->getType()->getPrimitiveSizeInBits() <= 256) continue;
    llvm::IRBuilder<> ir(call);
    call->replaceAllUsesWith(
        llvm::concatenateVectors(ir, {HalfOfResult(ir, *call, 0), HalfOfResult(ir, *call, 1)}));
    call->eraseFromParent();
  }
}

}  // namespace wavejit::jit::x86
