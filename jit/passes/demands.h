#pragma once

#include <vector>

#include "jit/ir/function.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace wavejit::jit::ir {

// Finds, for each vector, a mask that holds all the lanes which its users need.
class Demands {
 public:
  explicit Demands(Function& function);

  // False if it does not settle.
  bool Run();

  // The mask that a varying bool spells, if there is one.
  const Node* MaskOf(const Node& condition) const;
  bool IsNeededOnlyIn(const Node& node, const Node* mask) const;
  // Whether it is a select that gives its last operand in every lane outside the mask.
  bool MergesWithin(const Node& node, const Node* mask) const;
  // Whether it is a select whose last operand no user sees.
  bool KeepsNothing(const Node& node) const;

 private:
  static bool IsWithin(const Node* demand, const Node* mask);
  const Node* WrittenLanes(const Node& node) const;
  void Demand(const Node* value, const Node* mask);
  const Node* Before(const Node* mask, const Block& block, unsigned depth = 6) const;
  static const Node* PhiThatHolds(const Node* mask, const Block& block, unsigned depth = 6);
  void Visit(const Node& node);
  static bool IsComplement(const Node& node);
  void DemandBallot(const Node* mask, const Node* lanes);

  static inline const Node kAll = {Op::kNext};

  const Function& function_;
  const std::vector<bool> live_;
  std::vector<const Node*> masks_;  // Null for no lane.
  std::vector<unsigned> depths_;    // Of the deepest block that each value depends on.
  llvm::DenseMap<const Node*, const Node*> ballots_;
  llvm::DenseSet<const Node*> rare_yields_;  // Each needs only the lanes that its owner does.
  bool changed_ = false;
};

}  // namespace wavejit::jit::ir
