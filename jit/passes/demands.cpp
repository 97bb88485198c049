#include "jit/passes/demands.h"

#include "jit/ir/operands.h"
#include "jit/ir/rewriter.h"
#include "jit/passes/passes.h"

namespace wavejit::jit::ir {

constexpr unsigned kMaxDemandSweeps = 12;

Demands::Demands(Function& function)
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
    if (node.op == Op::kRarely && !node.bodies.empty())
      rare_yields_.insert(node.bodies[0]->terminator);
  }
}

bool Demands::Run() {
  for (unsigned sweep = 0; sweep < kMaxDemandSweeps; ++sweep) {
    changed_ = false;
    for (const Node& node : llvm::reverse(function_.nodes)) {
      if (live_[node.id]) Visit(node);
    }
    if (!changed_) return true;
  }
  return false;
}

bool Demands::KeepsNothing(const Node& node) const {
  const Node* written = WrittenLanes(node);
  return written != nullptr && IsWithin(masks_[node.id], written);
}

bool Demands::IsWithin(const Node* demand, const Node* mask) {
  return demand != nullptr && demand != &kAll && IsSubset(demand, mask);
}

const Node* Demands::WrittenLanes(const Node& node) const {
  return node.op == Op::kSelect ? MaskOf(*node[0]) : nullptr;
}

const Node* Demands::MaskOf(const Node& condition) const {
  if (!condition.varies) return nullptr;
  return condition.op == Op::kLaneBit ? condition[0] : ballots_.lookup(&condition);
}

bool Demands::IsNeededOnlyIn(const Node& node, const Node* mask) const {
  return IsWithin(masks_[node.id], mask);
}

bool Demands::MergesWithin(const Node& node, const Node* mask) const {
  return IsWithin(WrittenLanes(node), mask);
}

void Demands::Demand(const Node* value, const Node* mask) {
  const Node*& known = masks_[value->id];
  if (!value->varies || mask == nullptr || known == &kAll ||
      (known != nullptr && IsWithin(mask, known)))
    return;
  known = known == nullptr || (mask != &kAll && IsSubset(known, mask)) ? mask : &kAll;
  changed_ = true;
}

// A mask that holds this one, and that the phi's block cannot see change.
const Node* Demands::Before(const Node* mask, const Block& block, unsigned depth) const {
  if (mask == nullptr || mask == &kAll || depths_[mask->id] < block.depth) return mask;
  for (const Node* part : mask->op == Op::kAnd && depth != 0 ? llvm::ArrayRef(mask->operands)
                                                             : llvm::ArrayRef<Node*>()) {
    if (const Node* outer = Before(part, block, depth - 1); outer != &kAll) return outer;
  }
  return &kAll;
}

// A phi of the block that holds the mask. Each predecessor then has a mask of its own.
const Node* Demands::PhiThatHolds(const Node* mask, const Block& block, unsigned depth) {
  if (mask == nullptr || depth == 0) return nullptr;
  if (mask->op == Op::kPhi) return mask->block == &block ? mask : nullptr;
  if (mask->op != Op::kAnd) return nullptr;
  const Node* left = PhiThatHolds((*mask)[0], block, depth - 1);
  return left != nullptr ? left : PhiThatHolds((*mask)[1], block, depth - 1);
}

void Demands::Visit(const Node& node) {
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
  if (node.op == Op::kBallot || rare_yields_.contains(&node)) return;
  if (node.op == Op::kRarely && !node.bodies.empty()) {
    const Node* general = (*node.bodies[0]->terminator)[0];
    Demand(general, mask);
    DemandBallot(general, &kAll);
  }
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

bool Demands::IsComplement(const Node& node) {
  return node.op == Op::kXor && node[0]->op == Op::kBallot && node[1]->IsAllOnes();
}

// Two masks cannot each excuse the other, so only an earlier one counts.
void Demands::DemandBallot(const Node* mask, const Node* lanes) {
  if (IsComplement(*mask)) mask = (*mask)[0];
  if (mask->op == Op::kBallot) Demand((*mask)[0], lanes->id < mask->id ? lanes : &kAll);
}

}  // namespace wavejit::jit::ir
