#pragma once

#include <array>
#include <optional>

#include "jit/lower/drifts.h"
#include "jit/lower/progression_rules.h"

namespace wavejit::jit {

// Follows which vectors are progressions, as most addresses are. The vectors are still computed,
// and are dropped later if only their progressions get used.
class Progressions {
 public:
  Progressions(Builder& builder, WaveLoop& loop)
      : builder_(builder), loop_(loop), drifts_(builder, loop) {}

  Drifts& drifts() { return drifts_; }
  // What v0 starts as.
  Value PackedIds();
  void Note(const Value& vector, const Progression& progression);
  // A uniform value is a progression if it can be hoisted.
  std::optional<Progression> Find(const Value& value);
  // Nothing if the result is to be computed as usual.
  std::optional<Value> Apply(Op op, const Value& a, const Value& b);
  // The high dword of an offset, as a scalar if that is likely. Otherwise as it is.
  Value Flatten(const Value& high);

 private:
  struct Entry {
    Value::Parts parts;
    Progression progression;
    std::vector<Value> addends;
  };

  std::optional<Progression> Derive(Op op, Type type, const Progression& a, const Progression& b);
  std::optional<Value> Carry(const Value& a, const Value& b);
  std::optional<Value> MultiplyWide(const Value& a, const Value& b);

  Builder& builder_;
  WaveLoop& loop_;
  Drifts drifts_;
  llvm::DenseMap<llvm::Value*, Entry> entries_;  // By their first chunks.
  std::array<Value, 2> last_subtraction_;
};

}  // namespace wavejit::jit
