#pragma once

#include "jit/lower/builder.h"
#include "lib/machine/wave.h"

namespace wavejit::jit {

// How lowered code reaches a Wave. This class keeps every register in memory.
class WaveState {
 public:
  WaveState(Builder& builder, llvm::Value* wave) : builder_(builder), wave_(wave) {}
  virtual ~WaveState() = default;

  // Each reaches the register `dword` places after `number`, and values are u32s.
  virtual Value ReadScalar(const Value& number, unsigned dword);
  virtual void WriteScalar(const Value& number, unsigned dword, const Value& value);
  virtual Value ReadVector(const Value& number, unsigned dword);
  // Writes consecutive registers, in the lanes of the mask `lanes`.
  virtual void WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes);

  // Ends the current basic block by giving the wave back, after `count` uncounted instructions.
  virtual void Leave(Stop why, const Value& pc, const Value& count);

  llvm::Value* wave() const { return wave_; }
  llvm::Value* Member(size_t offset) { return builder_.At(wave_, offset); }
  // A member that does not change while the wave lives.
  llvm::Value* LoadFixed(llvm::Type* type, llvm::Value* address);
  // Gives the fuel that is left.
  llvm::Value* Burn(const Value& count);

 protected:
  llvm::Value* ScalarAddress(const Value& number, unsigned dword);
  llvm::Value* VectorAddress(const Value& number, unsigned dword);

  Builder& builder_;

 private:
  llvm::Value* RegisterAddress(size_t file, unsigned count, unsigned stride, const Value& number,
                               unsigned dword);

  llvm::Value* wave_;
};

}  // namespace wavejit::jit
