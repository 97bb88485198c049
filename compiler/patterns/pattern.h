#pragma once

#include <array>
#include <string>
#include <vector>

#include "compiler/support.h"

namespace wavejit::compiler {

inline constexpr unsigned kMaxSources = 3;

// An operand, as assembly has it.
struct Slot {
  bool is_result;
  unsigned index;  // Among the sources, or among the results.
  unsigned bits;   // 32 or 64, or 1 for a lane mask.
};

// One result of an instruction, as a tree of LLVM operations. Its leaves are constants and the
// arguments of a function, which stand for the sources.
struct Pattern {
  std::string mnemonic;
  bool is_scalar = false;
  std::vector<Slot> operands;
  unsigned result = 0;
  const Value* tree = nullptr;
  unsigned size = 0;         // The operations in the tree.
  bool takes_signs = false;  // Whether its sources have the neg and abs modifiers.

  // Such as "add(shl(a, and(b, 31)), c)".
  std::string Describe() const;
};

// Each source has an argument of each width, and uses one.
inline constexpr std::array<unsigned, 3> kSourceWidths = {1, 32, 64};
inline unsigned SourceOf(const llvm::Argument& leaf) {
  return leaf.getArgNo() / kSourceWidths.size();
}

// Registers have no types, so a cast between an integer and a float is no operation.
template <typename V>
V* WithoutBitCasts(V* value) {
  while (const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(value)) {
    if (cast->getSrcTy()->isVectorTy() || cast->getDestTy()->isVectorTy()) break;
    value = cast->getOperand(0);
  }
  return value;
}

}  // namespace wavejit::compiler
