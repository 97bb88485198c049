#pragma once

#include <array>
#include <optional>

#include "compiler/patterns/pattern.h"
#include "llvm/IR/ValueHandle.h"

namespace wavejit::compiler {

// What a source is given. A 32-bit source takes the low half of a 64-bit value.
struct Binding {
  llvm::WeakTrackingVH value;  // Null for a source that the pattern ignores.
  bool is_negated = false;
  bool is_absolute = false;

  bool operator==(const Binding& other) const {
    return value == other.value && is_negated == other.is_negated &&
           is_absolute == other.is_absolute;
  }
};

struct Match {
  const Pattern* pattern;
  std::array<Binding, kMaxSources> sources;
  unsigned absorbed = 0;  // The operations besides the root that need no instruction of their own.
};

// A scalar pattern of bitwise operations also matches those on booleans, which are lane masks.
std::optional<Match> MatchPattern(const Pattern& pattern, Instruction& root);

}  // namespace wavejit::compiler
