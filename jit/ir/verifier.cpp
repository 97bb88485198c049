#include "jit/ir/verifier.h"

#include "absl/strings/str_cat.h"
#include "jit/ir/operands.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit::ir {
namespace {

bool MayVary(const Node& node, size_t operand) {
  switch (node.op) {
    case Op::kLaneBit:
      return false;
    case Op::kPhi:
      return node.varies;
    case Op::kWriteVector:
      return operand >= 2;
    case Op::kLoad:
    case Op::kStore:
    case Op::kAtomic:
      return operand == AccessOperand::kAddress || operand >= AccessOperand::kData;
    case Op::kRegularLoad:
    case Op::kRegularStore:
      return operand >= RegularOperand::kData ||
             ((operand == RegularOperand::kSteps || operand == RegularOperand::kOffsets) &&
              node[operand]->IsKnown());
    default:
      return Floats(node.op) || llvm::is_contained({Op::kResult, Op::kMatmul, Op::kYield}, node.op);
  }
}

bool HasRightWidths(const Node& node) {
  const auto as_wide_from = [&](size_t first, unsigned width) {
    return llvm::all_of(llvm::drop_begin(node.operands, first),
                        [&](const Node* each) { return each->width() == width; });
  };
  if (node.op == Op::kShiftLeft || node.op == Op::kShiftRight)
    return node[0]->width() == node.width() && as_wide_from(1, 32);
  if (node.op >= Op::kEqual && node.op <= Op::kCarry)
    return node.type == kBool && as_wide_from(1, node[0]->width());
  if ((node.op >= Op::kAdd && node.op <= Op::kReverseBits) || node.op == Op::kPhi)
    return as_wide_from(0, node.width());
  if (node.op == Op::kSelect || node.op == Op::kRarely)
    return node[0]->type == kBool && as_wide_from(1, node.width());
  if (node.op == Op::kBranch || node.op == Op::kIf || node.op == Op::kBallot)
    return node[0]->type == kBool;
  return !IsFloat(node.op) || as_wide_from(0, ContainerOf(node.from).bits);
}

class Verifier {
 public:
  explicit Verifier(Function& function)
      : function_(function),
        live_(FindLive(function)),
        origins_(function.nodes.size()),
        seen_(function.nodes.size()) {
    FindDominators(function);
    NumberTree();
    // A floating node can be used wherever the deepest of its sources can.
    for (Node& node : function.nodes) {
      Node*& origin = origins_[node.id] = node.block != nullptr ? &node : nullptr;
      if (node.block != nullptr || !live_[node.id]) continue;
      for (const Node* operand : node.operands) {
        Node* other = origins_[operand->id];
        if (origin == nullptr ||
            (other != nullptr && std::pair(other->block->depth, other->id) >
                                     std::pair(origin->block->depth, origin->id)))
          origin = other;
      }
      CheckOperands(node);
    }
  }

  absl::Status Run() {
    for (const Block* block : function_.blocks) CheckBlock(*block);
    return status_;
  }

 private:
  void Require(bool holds, const Node& node, const char* otherwise) {
    if (holds || !status_.ok()) return;
    status_ = absl::InternalError(
        absl::StrCat("bad wave IR: a node '", std::string(InfoOf(node.op).name), "' ", otherwise));
  }

  // Gives each block an interval that holds those of the blocks which it dominates.
  void NumberTree() {
    intervals_.assign(function_.blocks.size(), {0, 1});
    for (const Block* block : llvm::reverse(llvm::drop_begin(function_.blocks))) {
      intervals_[block->dominator->index].size += intervals_[block->index].size;
    }
    std::vector<unsigned> used(intervals_.size(), 1);
    for (const Block* block : llvm::drop_begin(function_.blocks)) {
      const unsigned above = block->dominator->index;
      intervals_[block->index].first = intervals_[above].first + used[above];
      used[above] += intervals_[block->index].size;
    }
  }

  static bool IsBody(const Block* block) { return block->terminator->op == Op::kYield; }

  bool IsAvailable(const Node* operand, const Block* block) const {
    const Node* origin = origins_[operand->id];
    if (origin == nullptr) return true;
    while (IsBody(block) && block != origin->block) block = block->dominator;
    if (!seen_[origin->id] || block == origin->block) return seen_[origin->id];
    const auto [first, size] = intervals_[origin->block->index];
    return !IsBody(origin->block) && intervals_[block->index].first - first < size;
  }

  void CheckOperands(const Node& node) {
    Require(node.operands.size() >= InfoOf(node.op).operands, node, "has too few operands");
    if (!status_.ok()) return;
    Require(HasRightWidths(node), node, "has operands of the wrong width");
    for (const auto& [i, operand] : llvm::enumerate(node.operands)) {
      Require(!operand->varies || MayVary(node, i), node, "needs a uniform operand");
    }
  }

  void CheckNode(const Node& node, const Block& block) {
    if (!live_[node.id]) return;
    Require(node.block == &block, node, "is in another block's list");
    CheckOperands(node);
    for (const Node* operand : node.operands)
      Require(IsAvailable(operand, &block), node, "uses a value before it is made");
    for (const Block* body : node.bodies) CheckBlock(*body);
    seen_[node.id] = true;
  }

  void CheckBlock(const Block& block) {
    for (const Node* phi : block.phis) {
      seen_[phi->id] = true;
      if (live_[phi->id]) CheckOperands(*phi);
    }
    for (const Node* node : block.nodes) CheckNode(*node, block);
    const Node& end = *block.terminator;
    CheckNode(end, block);
    const size_t edges = end.op == Op::kBranch ? 2 : end.op <= Op::kSuspend ? 1 : 0;
    Require(block.successors.size() == edges, end, "has the wrong number of successors");
    for (const Block* next : block.successors) {
      const size_t place = llvm::find(next->predecessors, &block) - next->predecessors.begin();
      Require(place < next->predecessors.size(), end, "is not among its successor's predecessors");
      Require(next->index > block.index || end.op == Op::kLoop, end, "goes back");
      Require(next->phis.empty() || edges == 1, end, "leads to phis");
      for (const Node* phi : next->phis) {
        if (!live_[phi->id] || !status_.ok()) continue;
        Require(
            phi->operands.size() == next->predecessors.size() && IsAvailable((*phi)[place], &block),
            *phi, "lacks a predecessor's value");
      }
    }
  }

  struct Interval {
    unsigned first;
    unsigned size;
  };

  const Function& function_;
  const std::vector<bool> live_;
  std::vector<Node*> origins_;
  std::vector<bool> seen_;
  std::vector<Interval> intervals_;
  absl::Status status_;
};

}  // namespace

absl::Status Verify(Function& function) { return Verifier(function).Run(); }

}  // namespace wavejit::jit::ir
