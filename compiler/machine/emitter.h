#pragma once

#include "compiler/ir/primitives.h"
#include "compiler/machine/code.h"
#include "compiler/machine/cover.h"
#include "lib/isa/target.h"

namespace wavejit::compiler {

// Turns the blocks of a covered function into instructions. It adds the first block, which loads
// the arguments, to `code` itself.
class Emitter {
 public:
  Emitter(const Target& target, const Cover& cover, bool uses_scalar_unit, MachineCode& code);

  // Blocks come after those that dominate them. Gives the lane mask of a conditional branch, whose
  // bits for inactive lanes mean nothing.
  std::optional<Register> Emit(const BasicBlock& source, Block& block);

 private:
  // 32 bits of a value.
  struct Word {
    bool is_constant;
    uint32_t value;  // Or else a Register.
  };
  using Words = llvm::SmallVector<Word, 4>;
  static Words AsWords(const Registers& registers);

  // emitter.cpp
  Words WordsOf(const Value* value);
  Words Translate(const Instruction& instruction, const Choice& choice);
  const Registers& Incoming(const llvm::PHINode& phi);
  Register MaskOf(const Value* condition);
  bool IsIn(Bank bank, llvm::ArrayRef<Word> words) const;
  void Copy(Register to, Word from);
  Registers InRegisters(Bank bank, llvm::ArrayRef<Word> words);
  bool SuitsScalarUnit(const Match& match);
  Words SourceWords(const Match& match, const Slot& slot);
  Words Compute(const Match& match);

  // emit_primitives.cpp
  void ReceiveInputs();
  Words EmitPrimitive(Primitive primitive, const Instruction& call);
  MachineInstruction& Access(const Instruction& call, const std::string& name,
                             const Registers& results, const std::vector<Registers>& data);
  Words Transfer(const Instruction& call, bool is_load);
  Words Atomic(const Instruction& call, bool compares);
  void Fence(bool is_wide);

  const Target& target_;
  const Cover& cover_;
  bool uses_scalar_unit_;
  MachineCode& code_;
  Block* block_;
  const BasicBlock* source_ = nullptr;
  std::vector<Registers> inputs_;
  llvm::DenseMap<const Value*, Words> values_;
  llvm::DenseMap<const llvm::PHINode*, Registers> incoming_;
  llvm::DenseMap<const BasicBlock*, Block*> blocks_;
  // A mask loses the bits of lanes that leave a loop, so other blocks get a boolean by a VGPR.
  llvm::DenseMap<const Value*, Register> booleans_in_lanes_;
  llvm::DenseMap<const Value*, Register> local_masks_;
};

}  // namespace wavejit::compiler
