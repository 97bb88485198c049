#pragma once

#include <optional>
#include <span>

#include "compiler/patterns/match.h"

namespace wavejit::compiler {

// How an operation is computed. With neither match it is a primitive, a phi, a branch, or only
// another name for registers.
struct Choice {
  std::optional<Match> vector;
  std::optional<Match> scalar;  // From the same sources, or else for logic on lane masks.
  int64_t offset = 0;           // What an access adds to its address.
};

// Has the operations that need code or registers of their own.
using Cover = llvm::DenseMap<const Instruction*, Choice>;

// Covers a flat function with patterns, largest first. An operation that none matches is replaced
// by simpler ones, or else refused.
Cover CoverWithPatterns(llvm::Function& function, std::span<const Pattern> patterns);

}  // namespace wavejit::compiler
