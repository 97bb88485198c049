#pragma once

#include <array>
#include <vector>

#include "compiler/patterns/pattern.h"
#include "lib/pcode/tree.h"

namespace wavejit::compiler {

// The registers that a traced instruction must name. All the sources are scalar ones.
inline constexpr std::array<unsigned, kMaxSources> kSourceRegisters = {2, 4, 6};
inline constexpr unsigned kVectorDestination = 8;
inline constexpr unsigned kScalarDestination = 10;

struct Trace {
  struct Result {
    unsigned destination;
    unsigned bits;
  };

  llvm::Function* function;
  std::array<unsigned, kMaxSources> source_bits = {};  // 0 for one that is not read.
  std::vector<Result> results;

  // The wanted result. It stays right when passes change the function.
  Value* tree() const { return function->back().getTerminator()->getPrevNode()->getOperand(0); }
};

// Runs an instruction's pcode on unknown sources, for one lane and with the usual MODE, and writes
// down the arithmetic of result number `wanted`. Refuses one that does more than compute.
Trace TraceInstruction(const pcode::Semantics& semantics, const pcode::Words& words,
                       unsigned wanted, llvm::Module& module);

}  // namespace wavejit::compiler
