#include "jit/ir/simplify.h"

#include <bit>

#include "jit/ir/pairs.h"
#include "jit/ir/shape.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit::ir {
namespace {

bool IsNegation(const Node* node) { return node->op == Op::kXor && (*node)[1]->IsAllOnes(); }

bool HasConstant(const Node* node, Op op) { return node->op == op && (*node)[1]->IsConstant(); }

bool ChoosesConstants(const Node* node) {
  return node->op == Op::kSelect && (*node)[1]->IsConstant() && (*node)[2]->IsConstant();
}

bool IsNotNegative(const Node* node) { return node->ones >> (node->width() - 1) == 0; }

// A value that agrees with `node` in the `wanted` bits. Registers that hold two halves need this.
Node* Demand(Node* node, uint64_t wanted) {
  for (;;) {
    if (HasConstant(node, Op::kAnd) && (wanted & ~(*node)[1]->immediate) == 0) {
      node = (*node)[0];
    } else if (node->op == Op::kOr && ((*node)[0]->ones & wanted) == 0) {
      node = (*node)[1];
    } else if (node->op == Op::kOr && ((*node)[1]->ones & wanted) == 0) {
      node = (*node)[0];
    } else {
      return node;
    }
  }
}

Node* SimplifySum(Builder& ir, Op op, Node* a, Node* b) {
  if (b->Is(0)) return a;
  if (op == Op::kSubtract) {
    if (a == b) return ir.Constant(a->type, 0);
    if (b->IsConstant()) return ir.Add(a, -b->immediate);
    if (a->op == Op::kAdd && llvm::is_contained(a->operands, b)) return (*a)[(*a)[0] == b ? 1 : 0];
    return nullptr;
  }
  // Uniform terms are added to each other first. That leaves an address's lanes as they were.
  const bool gathers = b->IsConstant() || (a->width() == 64 && a->varies && !b->varies);
  if (gathers && a->op == Op::kAdd && (a->varies ? !(*a)[1]->varies : (*a)[1]->IsConstant())) {
    return ir.Add((*a)[0], ir.Add((*a)[1], b));
  }
  return nullptr;
}

Node* SimplifyBitwise(Builder& ir, Op op, Node* a, Node* b) {
  if (op == Op::kXor) {
    if (a == b) return ir.Constant(a->type, 0);
    if (b->Is(0)) return a;
  } else if (IsSubset(a, b) || IsSubset(b, a)) {
    return IsSubset(a, b) == (op == Op::kAnd) ? a : b;
  }
  if (!b->IsConstant()) return nullptr;
  if (HasConstant(a, op)) return ir.Binary(op, (*a)[0], ir.Binary(op, (*a)[1], b));
  Node* demanded = op == Op::kAnd ? Demand(a, b->immediate) : a;
  return demanded == a ? nullptr : ir.And(demanded, b);
}

Node* SimplifyShift(Builder& ir, const Node& node) {
  Node* a = node[0];
  const unsigned width = node.width();
  if (!node[1]->IsConstant()) return nullptr;
  const unsigned count = node[1]->immediate % width;
  if (count == 0) return a;
  if (count != node[1]->immediate) return ir.Binary(node.op, a, count, node.is_signed());
  const uint64_t low = LowBits(width - count);
  // Compilers extend and scale an index with one shift.
  if (node.op == Op::kShiftRight && a->op == Op::kPair && (*a)[0]->Is(0) && count <= 32)
    return ir.ShiftLeft(ir.Extend((*a)[1], node.is_signed()), 32 - count);
  Node* demanded = Demand(a, node.op == Op::kShiftLeft ? low : low << count);
  if (demanded != a) return ir.Binary(node.op, demanded, count, node.is_signed());
  if (node.is_signed()) return nullptr;
  if (HasConstant(a, node.op) && !a->is_signed() && (*a)[1]->immediate + count < width) {
    return ir.Binary(node.op, (*a)[0], (*a)[1]->immediate + count);
  }
  if (node.op == Op::kShiftLeft) return nullptr;
  if (a->op == Op::kShiftLeft && (*a)[1] == node[1]) return ir.And((*a)[0], low);
  return count >= 32 ? ir.Extend(ir.ShiftRight(ir.High(a), count - 32)) : nullptr;
}

Node* SimplifyComparison(Builder& ir, const Node& node) {
  Node* a = node[0];
  Node* b = node[1];
  if (node.op == Op::kCarry)
    return b->highest <= LowBits(a->width()) - a->highest ? ir.Bool(false) : nullptr;
  if (a == b) return ir.Bool(node.op == Op::kEqual);
  if (node.op == Op::kEqual) {
    if (a->type == kBool) return ir.Not(ir.Xor(a, b));
    if (b->Is(0) && a->varies && !a->IsKnown()) {
      // One work-item is picked out by its lane and its wave.
      const bool joins =
          a->op == Op::kOr || (a->op == Op::kAdd && ((*a)[0]->ones & (*a)[1]->ones) == 0);
      if (joins && (*a)[0]->IsKnown()) {
        Node* lane = ir.Equal((*a)[0], b);
        return ir.And(lane, ir.Equal((*a)[1], b));
      }
    }
    return b->IsConstant() && (b->immediate & ~a->ones) != 0 ? ir.Bool(false) : nullptr;
  }
  if (!node.is_signed() || (IsNotNegative(a) && IsNotNegative(b))) {
    if (b->IsConstant() && a->highest < b->immediate) return ir.Bool(true);
    if (b->Is(0) || (a->IsConstant() && b->highest <= a->immediate)) return ir.Bool(false);
    // AVX2 compares only signed numbers.
    if (!node.is_signed() && node.varies && IsNotNegative(a) && IsNotNegative(b))
      return ir.Less(a, b, true);
  }
  return nullptr;
}

// Compilers use 64-bit instructions for 32-bit sums, with anything in the high dwords.
Node* SimplifyLow(Builder& ir, Node* whole) {
  if (whole->op == Op::kPair || whole->op == Op::kExtend) return (*whole)[0];
  if (whole->op != Op::kAdd && whole->op != Op::kSubtract && whole->op != Op::kMultiply)
    return nullptr;
  Node* left = ir.Low((*whole)[0]);
  return ir.Binary(whole->op, left, ir.Low((*whole)[1]));
}

Node* SimplifySelect(Builder& ir, Node* condition, Node* yes, Node* no) {
  if (condition->IsConstant()) return condition->Is(1) ? yes : no;
  if (yes == no) return yes;
  if (IsNegation(condition)) return ir.Select((*condition)[0], no, yes);
  if (yes->op == Op::kSelect && (*yes)[0] == condition) return ir.Select(condition, (*yes)[1], no);
  if (no->op == Op::kSelect && (*no)[0] == condition) return ir.Select(condition, yes, (*no)[2]);
  if (yes->type != kBool) return nullptr;
  if (yes->Is(1)) return ir.Or(condition, no);
  if (no->Is(1)) return ir.Or(ir.Not(condition), yes);
  return ir.Or(ir.And(condition, yes), ir.And(ir.Not(condition), no));
}

Node* SimplifyBallot(Builder& ir, Node* condition) {
  if (!condition->varies)
    return ir.Select(condition, ir.AllLanes(), ir.Constant(ir.function.MaskType(), 0));
  if (condition->op == Op::kLaneBit) return (*condition)[0];
  if (IsNegation(condition)) return ir.Not(ir.Ballot((*condition)[0]));
  if (condition->IsKnown()) {
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < ir.function.wave_size; ++lane)
      mask |= condition->InLane(lane) << lane;
    return ir.Constant(ir.function.MaskType(), mask);
  }
  const auto has_mask = [](const Node* each) {
    return !each->varies || each->IsKnown() || each->op == Op::kLaneBit;
  };
  if (!IsBitwise(condition->op) || llvm::none_of(condition->operands, has_mask)) return nullptr;
  return ir.Binary(condition->op, ir.Ballot((*condition)[0]), ir.Ballot((*condition)[1]));
}

Node* SimplifyLaneBit(Builder& ir, Node* mask) {
  if (mask->IsConstant())
    return ir.Lanes(kBool, [&](unsigned lane) { return mask->immediate >> lane; });
  if (mask->op == Op::kBallot) return (*mask)[0];
  if (ChoosesConstants(mask))
    return ir.Select((*mask)[0], ir.LaneBit((*mask)[1]), ir.LaneBit((*mask)[2]));
  return IsNegation(mask) ? ir.Not(ir.LaneBit((*mask)[0])) : nullptr;
}

Node* SimplifyPermute(Builder& ir, Node* value, Node* lane) {
  if (!value->varies) return value;
  if (!lane->IsKnown()) return nullptr;
  const auto source = [&](unsigned i) { return lane->InLane(i) % ir.function.wave_size; };
  if (value->IsKnown())
    return ir.Lanes(value->type, [&](unsigned i) { return value->InLane(source(i)); });
  if (value->op == Op::kAdd && (*value)[0]->IsKnown())
    return ir.Add(ir.Permute((*value)[0], lane), ir.Permute((*value)[1], lane));
  // Compilers spill scalars into the lanes of a vector register.
  if (lane->varies) return nullptr;
  Node* holder = value;
  while (holder->op == Op::kSelect && (*holder)[0]->IsKnown()) {
    holder = (*holder)[(*holder)[0]->InLane(source(0)) != 0 ? 1 : 2];
  }
  return holder == value ? nullptr : ir.Permute(holder, lane);
}

Node* SimplifyAlone(Builder& ir, const Node& node) {
  Node* a = node[0];
  Node* b = node.operands.size() > 1 ? node[1] : nullptr;
  switch (node.op) {
    case Op::kAdd:
    case Op::kSubtract:
      return SimplifySum(ir, node.op, a, b);
    case Op::kMultiply:
      if (!b->IsConstant() || !std::has_single_bit(b->immediate)) return nullptr;
      return ir.ShiftLeft(a, uint64_t{static_cast<unsigned>(std::countr_zero(b->immediate))});
    case Op::kAnd:
    case Op::kOr:
    case Op::kXor:
      return SimplifyBitwise(ir, node.op, a, b);
    case Op::kShiftRight:
      if (node.is_signed() && IsNotNegative(a)) return ir.ShiftRight(a, b);
      [[fallthrough]];
    case Op::kShiftLeft:
      return SimplifyShift(ir, node);
    case Op::kMin:
    case Op::kMax: {
      Node* less = b->IsConstant() ? ir.AtMost(a, b, node.is_signed()) : nullptr;
      return less != nullptr && less->IsConstant()
                 ? node[less->Is(1) == (node.op == Op::kMin) ? 0 : 1]
                 : nullptr;
    }
    case Op::kEqual:
    case Op::kLess:
    case Op::kCarry:
      return SimplifyComparison(ir, node);
    case Op::kExtend:
      return node.is_signed() && IsNotNegative(a) ? ir.Extend(a) : nullptr;
    case Op::kLow:
      return SimplifyLow(ir, a);
    case Op::kByteDot:
      return a->Is(0) || b->Is(0) ? ir.U32(0) : nullptr;
    case Op::kHigh:
      if (a->op == Op::kExtend) return ir.ShiftRight((*a)[0], uint64_t{31}, true);
      return a->op == Op::kPair ? (*a)[1] : nullptr;
    case Op::kPair:
      return WholeOf(ir, a, b);
    case Op::kSelect:
      return SimplifySelect(ir, a, b, node[2]);
    case Op::kBallot:
      return SimplifyBallot(ir, a);
    case Op::kLaneBit:
      return SimplifyLaneBit(ir, a);
    case Op::kPermute:
      return SimplifyPermute(ir, a, b);
    case Op::kRarely:
      return a->Is(0) ? b : a->IsKnown() || b == node[2] ? node[2] : nullptr;
    default:
      return nullptr;
  }
}

// Machine code holds a condition as 0 or 1, or as a mask, and tests that again.
Node* ThroughChoice(Builder& ir, const Node& node) {
  if (!IsInteger(node.op) || node.operands.size() > 2 || !ChoosesConstants(node[0]) ||
      (node.varies && node.type != kBool)) {
    return nullptr;
  }
  Node* condition = (*node[0])[0];
  const auto in_arm = [&](Node* operand, size_t arm) -> Node* {
    if (operand->IsConstant()) return operand;
    return ChoosesConstants(operand) && (*operand)[0] == condition ? (*operand)[arm] : nullptr;
  };
  Node* arms[2];
  for (const size_t arm : {1, 2}) {
    llvm::SmallVector<Node*, 2> operands;
    for (Node* operand : node.operands) operands.push_back(in_arm(operand, arm));
    if (llvm::is_contained(operands, nullptr)) return nullptr;
    arms[arm - 1] = ir.Apply(node.op, node.type, operands, node.from);
  }
  return ir.Select(condition, arms[0], arms[1]);
}

// Keeps what follows from the work-item ids as a uniform value plus a constant for each lane.
Node* AsPlainShape(Builder& ir, const Node& node) {
  if (!node.varies || node.type == kBool || !IsInteger(node.op)) return nullptr;
  if (node.op == Op::kAdd && node[0]->IsKnown() && !HasConstant(node[1], Op::kAdd)) return nullptr;
  llvm::SmallVector<Shape, 2> shapes;
  for (Node* operand : node.operands) {
    const std::optional<Shape> shape = Shape::OfPlain(ir, operand);
    if (!shape) return nullptr;
    shapes.push_back(*shape);
  }
  const std::optional<Shape> shape = DeriveShape(ir, node, shapes);
  if (!shape || !shape->holds->Is(1) || shape->HasStride()) return nullptr;
  return ir.Add(shape->offsets, shape->base);
}

}  // namespace

Node* Simplify(Builder& builder, const Node& node) {
  if (Node* simpler = SimplifyAlone(builder, node)) return simpler;
  if (Node* simpler = ThroughChoice(builder, node)) return simpler;
  return AsPlainShape(builder, node);
}

}  // namespace wavejit::jit::ir
