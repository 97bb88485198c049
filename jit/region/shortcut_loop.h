#pragma once

#include "jit/region/loop_variables.h"

namespace wavejit::jit {

// One of the kernel's own loops, as a host loop within a shortcut.
class ShortcutLoop {
 public:
  // Code then goes to its head. `instructions` counts those of the wave's turn so far, and the last
  // arguments are those of LoopRegisters.
  ShortcutLoop(Builder& builder, const RegionGraph& graph, llvm::ArrayRef<unsigned> body,
               RegionState::Registers& registers, const Value& instructions,
               std::set<unsigned>& unlike);

  unsigned head() const { return body_.front(); }
  bool EndsAt(unsigned node) const { return body_.back() == node; }
  const Value& instructions() const { return instructions_.value(); }

  void Follow(const RegionState::Registers& registers) { registers_.Follow(registers); }
  // Goes back to the head. Code then goes where the wave is to make its other trips in the region.
  void Repeat(const Value& instructions, const Value& exec);
  void Close();

 private:
  Builder& builder_;
  llvm::ArrayRef<unsigned> body_;
  int64_t most_instructions_;
  bool diverges_;
  bool has_leaps_;
  bool outer_scatters_;
  llvm::BasicBlock* head_;
  LoopVariable instructions_;
  LoopVariable patience_;
  LoopRegisters registers_;
};

}  // namespace wavejit::jit
