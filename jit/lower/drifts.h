#pragma once

#include <optional>

#include "jit/lower/wave_loop.h"

namespace wavejit::jit {

// Follows the vectors of a shortcut's loop that entered it with any values, and whose lanes have
// all moved by one distance since. The address of a row that each lane walks is such a vector.
class Drifts {
 public:
  struct Drift {
    unsigned origin;  // Tells the vectors at entry apart.
    Value distance;   // A hoisted u32.
  };

  Drifts(Builder& builder, WaveLoop& loop) : builder_(builder), loop_(loop) {}

  // Code must be before the loop. Gives a new origin.
  unsigned Enter(const Value& vector);
  // Gives the vector that has drifted so.
  Value Make(const Drift& drift);
  std::optional<Drift> Find(const Value& value);
  // For a 64-bit address, a u64 that has grown by a small number only if every lane has.
  std::optional<Value> Mark(const Value& address);
  // Nothing if the result is to be computed as usual.
  std::optional<Value> Apply(Op op, const Value& a, const Value& b);

 private:
  struct Origin {
    Value vector;
    Value highest;  // Of its lanes.
  };
  struct Entry {
    Value::Parts parts;
    Drift drift;
    std::vector<Value> addends;  // A drift and a small step, if it is their sum.
  };

  std::optional<Value> Carry(const Value& sum, const Value& addend);

  Builder& builder_;
  WaveLoop& loop_;
  std::vector<Origin> origins_;
  llvm::DenseMap<llvm::Value*, Entry> entries_;  // By their first chunks.
};

}  // namespace wavejit::jit
