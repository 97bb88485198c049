#pragma once

#include <map>
#include <set>

#include "jit/lower/progressions.h"
#include "jit/region/region_state.h"

namespace wavejit::jit {

// A value that goes round a host loop.
class LoopVariable {
 public:
  // Code must be at the start of the loop's head, which has one predecessor so far.
  LoopVariable(Builder& builder, const Value& first, bool varies);

  const Value& value() const { return value_; }
  // For the current block, which will branch to the head.
  void Repeat(const Value& next);
  // Until then, LLVM can deduce nothing from only some of the values.
  void Close();

 private:
  Builder* builder_;
  Value value_;
  std::vector<std::pair<llvm::BasicBlock*, Value::Parts>> incoming_;
};

// The registers that a loop in a shortcut changes. Each vector
// is taken to move as a whole, so that one scalar stands for it.
class LoopRegisters {
 public:
  using Registers = RegionState::Registers;

  // It replaces the values in `registers` with those of any trip. `unlike` has the vectors whose
  // lanes are known to move apart. Code that was made before it grew is wrong.
  LoopRegisters(Builder& builder, llvm::ArrayRef<const RegionGraph::Node*> body,
                Registers& registers, std::set<unsigned>& unlike);

  // Takes the registers at the end of a guarded block that may go back to the head.
  void Follow(const Registers& registers);
  // For the current block, which does so.
  void Repeat();
  void Close();

 private:
  struct Register {
    LoopVariable variable;
    std::optional<Progression> at_entry;  // The variable is then its `first`.
    std::optional<unsigned> origin;       // Or else the distance that it has drifted from this.
    Value next;
  };

  std::optional<Value> FollowVector(const Register& vector, const Value& value);

  Builder& builder_;
  std::set<unsigned>& unlike_;
  std::map<unsigned, Register> scalars_;
  std::map<unsigned, Register> vectors_;
};

}  // namespace wavejit::jit
