#include "jit/x86/wave_state.h"

namespace wavejit::jit::x86 {

llvm::Value* WaveState::LoadFixed(llvm::Type* type, llvm::Value* address) {
  llvm::LoadInst* load = builder_.ir.CreateLoad(type, address);
  load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                    llvm::MDNode::get(load->getContext(), {}));
  return load;
}

llvm::Value* WaveState::Service(size_t offset) {
  return LoadFixed(builder_.ir.getPtrTy(), builder_.At(Pointer(offsetof(Wave, services)), offset));
}

void WaveState::SetPc(const Value& pc) {
  builder_.ir.CreateStore(builder_.Scalar(pc), Member(offsetof(Wave, pc)));
}

llvm::Value* WaveState::Burn(const Value& count) {
  llvm::IRBuilder<>& ir = builder_.ir;
  llvm::Value* address = FuelAddress();
  llvm::Value* left = ir.CreateLoad(ir.getInt64Ty(), address);
  if (count.Is(0)) return left;
  left = ir.CreateSub(left, builder_.Scalar(builder_.Resize(count, pcode::kU64)));
  ir.CreateStore(left, address);
  return left;
}

void WaveState::Leave(Stop why, const Value& pc, const Value& count) {
  Burn(count);
  SetPc(pc);
  Return(Code(why));
}

llvm::CallInst* WaveState::CallSlot(llvm::Value* slot) {
  llvm::IRBuilder<>& ir = builder_.ir;
  return ir.CreateCall(ir.GetInsertBlock()->getParent()->getFunctionType(),
                       ir.CreateLoad(ir.getPtrTy(), slot), {wave, slot});
}

void WaveState::JumpToSlot(llvm::Value* slot) {
  llvm::CallInst* call = CallSlot(slot);
  call->setTailCallKind(llvm::CallInst::TCK_MustTail);
  builder_.ir.CreateRet(call);
}

}  // namespace wavejit::jit::x86
