#pragma once

#include <optional>

#include "jit/lower/builder.h"

namespace wavejit::jit {

// A 32-bit value whose lanes are first, first + step, first + 2 * step and so on.
struct Progression {
  Value first;
  uint32_t step = 0;
};

// Does arithmetic on progressions with scalars, as most addresses allow. Some of it holds only
// while no carry falls between two lanes. That is tested, and the code goes to `give_up` otherwise.
class Progressions {
 public:
  Progressions(Builder& builder, llvm::BasicBlock* give_up)
      : builder_(builder), give_up_(give_up) {}

  Value Make(const Progression& progression);
  // A uniform value has a step of 0.
  std::optional<Progression> Find(const Value& value) const;
  std::optional<Value> Apply(Op op, const Value& a, const Value& b);

  // Giving up starts the wave again, so it ends with the first write to memory.
  bool CanAssume() const { return give_up_ != nullptr; }
  void StopAssuming() { give_up_ = nullptr; }
  void Assume(llvm::Value* condition);

 private:
  struct Entry {
    Progression progression;
    std::vector<Value> addends;
  };

  uint64_t Span(const Progression& progression) const;
  // Assumes that all lanes agree above their low `bits`. False if they cannot.
  bool AssumeWithin(const Progression& progression, unsigned bits);
  std::optional<Value> Carry(const Value& sum, const Value& addend);
  std::optional<Value> WithUniform(Op op, const Progression& a, const Value& b);
  std::optional<Value> MultiplyWide(const Value& a, const Value& b);

  Builder& builder_;
  llvm::BasicBlock* give_up_;
  llvm::DenseMap<llvm::Value*, Entry> entries_;  // By their first chunks.
};

}  // namespace wavejit::jit
