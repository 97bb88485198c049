#pragma once

#include "jit/x86/builder.h"
#include "lib/machine/wave.h"

namespace wavejit::jit::x86 {

// How host code reaches a Wave, and gives it back.
class WaveState {
 public:
  WaveState(Builder& builder, llvm::Function& function)
      : wave(function.getArg(0)), builder_(builder), slot_(function.getArg(1)) {}
  virtual ~WaveState() = default;

  // A node that needs no place: one that a pattern's slot or a region's frame gives.
  virtual Value ValueOfFree(const ir::Node& node) = 0;
  // Runs the pattern of one of a region's instructions, and gives its Stop.
  virtual llvm::Value* CallInstruction(unsigned /*index*/) {
    llvm_unreachable("patterns call nothing");
  }

  llvm::Value* Member(size_t offset) { return builder_.At(wave, offset); }
  // A member that does not change while native code runs.
  llvm::Value* LoadFixed(llvm::Type* type, llvm::Value* address);
  llvm::Value* Pointer(size_t offset) { return LoadFixed(builder_.ir.getPtrTy(), Member(offset)); }
  // A member of Services.
  llvm::Value* Service(size_t offset);

  void SetPc(const Value& pc);
  // Gives the fuel that is left.
  llvm::Value* Burn(const Value& count);
  // These two end the current basic block. The count is of instructions that have not been burnt.
  void Leave(Stop why, const Value& pc, const Value& count);
  virtual void Return(llvm::Value* stop) { builder_.ir.CreateRet(stop); }

  llvm::Value* wave;

 protected:
  virtual llvm::Value* FuelAddress() { return Member(offsetof(Wave, fuel)); }
  llvm::Value* Code(Stop why) { return builder_.ir.getInt8(static_cast<uint8_t>(why)); }
  llvm::CallInst* CallSlot(llvm::Value* slot);
  void JumpToSlot(llvm::Value* slot);

  Builder& builder_;
  llvm::Value* slot_;
};

}  // namespace wavejit::jit::x86
