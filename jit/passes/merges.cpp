#include "jit/ir/operands.h"
#include "jit/ir/rewriter.h"
#include "jit/passes/passes.h"
#include "llvm/ADT/DenseMap.h"

namespace wavejit::jit::ir {
namespace {

constexpr unsigned kMaxDemandSweeps = 12;

// Finds, for each vector, a mask that holds all the lanes which its users need.
class Demands {
 public:
  explicit Demands(Function& function)
      : function_(function),
        live_(FindLive(function)),
        masks_(function.nodes.size()),
        depths_(function.nodes.size()) {
    FindDominators(function);
    for (const Node& node : function.nodes) {
      if (!live_[node.id]) continue;
      if (node.block != nullptr) depths_[node.id] = node.block->depth;
      for (const Node* operand :
           node.block != nullptr ? llvm::ArrayRef<Node*>() : llvm::ArrayRef(node.operands)) {
        depths_[node.id] = std::max(depths_[node.id], depths_[operand->id]);
      }
      if (node.op == Op::kBallot) ballots_[node[0]] = &node;
    }
  }

  // False if it does not settle.
  bool Run() {
    for (unsigned sweep = 0; sweep < kMaxDemandSweeps; ++sweep) {
      changed_ = false;
      for (const Node& node : llvm::reverse(function_.nodes)) {
        if (live_[node.id]) Visit(node);
      }
      if (!changed_) return true;
    }
    return false;
  }

  // Whether it is a select whose last operand no user sees.
  bool KeepsNothing(const Node& node) const {
    const Node* written = WrittenLanes(node);
    return written != nullptr && IsWithin(masks_[node.id], written);
  }

 private:
  static bool IsWithin(const Node* demand, const Node* mask) {
    return demand != nullptr && demand != &kAll && IsSubset(demand, mask);
  }

  const Node* WrittenLanes(const Node& node) const {
    if (node.op != Op::kSelect || !node[0]->varies) return nullptr;
    return node[0]->op == Op::kLaneBit ? (*node[0])[0] : ballots_.lookup(node[0]);
  }

  void Demand(const Node* value, const Node* mask) {
    const Node*& known = masks_[value->id];
    if (!value->varies || mask == nullptr || known == &kAll ||
        (known != nullptr && IsWithin(mask, known)))
      return;
    known = known == nullptr || (mask != &kAll && IsSubset(known, mask)) ? mask : &kAll;
    changed_ = true;
  }

  // A mask that holds this one, and that the phi's block cannot see change.
  const Node* Before(const Node* mask, const Block& block, unsigned depth = 6) const {
    if (mask == nullptr || mask == &kAll || depths_[mask->id] < block.depth) return mask;
    for (const Node* part : mask->op == Op::kAnd && depth != 0 ? llvm::ArrayRef(mask->operands)
                                                               : llvm::ArrayRef<Node*>()) {
      if (const Node* outer = Before(part, block, depth - 1); outer != &kAll) return outer;
    }
    return &kAll;
  }

  // A phi of the block that holds the mask. Each predecessor then has a mask of its own.
  static const Node* PhiThatHolds(const Node* mask, const Block& block, unsigned depth = 6) {
    if (mask == nullptr || depth == 0) return nullptr;
    if (mask->op == Op::kPhi) return mask->block == &block ? mask : nullptr;
    if (mask->op != Op::kAnd) return nullptr;
    const Node* left = PhiThatHolds((*mask)[0], block, depth - 1);
    return left != nullptr ? left : PhiThatHolds((*mask)[1], block, depth - 1);
  }

  void Visit(const Node& node) {
    const Node* mask = masks_[node.id];
    if (const Node* written = WrittenLanes(node); written != nullptr && mask != nullptr) {
      Demand(node[0], mask);
      Demand(node[1], IsWithin(mask, written) ? mask : written);
      if (!IsWithin(mask, written)) Demand(node[2], mask);
      for (const Node* operand : node.operands) DemandBallot(operand, &kAll);
      return;
    }
    if (node.op == Op::kAnd && node.type != kBool && !node.varies) {
      // Only the lanes of the other mask show a comparison's result.
      for (const size_t i : {0, 1}) DemandBallot(node[i], node[1 - i]);
      return;
    }
    if (node.op == Op::kBallot) return;
    if (node.op == Op::kPermute) Demand(node[0], &kAll);
    if (node.op == Op::kPhi && node.varies) {
      const Node* twin = PhiThatHolds(mask, *node.block);
      for (const auto& [i, operand] : llvm::enumerate(node.operands))
        Demand(operand, twin != nullptr ? (*twin)[i] : Before(mask, *node.block));
      return;
    }
    if (node.op == Op::kLoad || node.op == Op::kStore || node.op == Op::kAtomic) {
      mask = node[AccessOperand::kLanes];
    } else if (!Floats(node.op) || (node.op == Op::kPermute && !node.varies)) {
      mask = &kAll;
    }
    for (const Node* operand : node.operands) {
      Demand(operand, mask);
      if (!IsComplement(node)) DemandBallot(operand, &kAll);
    }
  }

  static bool IsComplement(const Node& node) {
    return node.op == Op::kXor && node[0]->op == Op::kBallot && node[1]->IsAllOnes();
  }

  // Two masks cannot each excuse the other, so only an earlier one counts.
  void DemandBallot(const Node* mask, const Node* lanes) {
    if (IsComplement(*mask)) mask = (*mask)[0];
    if (mask->op == Op::kBallot) Demand((*mask)[0], lanes->id < mask->id ? lanes : &kAll);
  }

  static inline const Node kAll = {Op::kNext};

  const Function& function_;
  const std::vector<bool> live_;
  std::vector<const Node*> masks_;  // Null for no lane.
  std::vector<unsigned> depths_;    // Of the deepest block that each value depends on.
  llvm::DenseMap<const Node*, const Node*> ballots_;
  bool changed_ = false;
};

}  // namespace

void DropMerges(Function& function, PassContext& /*context*/) {
  Demands demands(function);
  const auto keeps_nothing = [&](const Node& node) { return demands.KeepsNothing(node); };
  if (!demands.Run() || llvm::none_of(function.nodes, keeps_nothing)) return;
  Rewriter rewriter(function);
  rewriter.Run([&](const Node& old) { return keeps_nothing(old) ? rewriter[old[1]] : nullptr; });
}

}  // namespace wavejit::jit::ir
