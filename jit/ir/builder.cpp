#include "jit/ir/builder.h"

#include "jit/ir/properties.h"
#include "jit/ir/simplify.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit::ir {
namespace {

// Rules follow operands, and a long kernel has long chains of them.
constexpr unsigned kMaxNesting = 48;

bool Commutes(Op op) {
  return IsBitwise(op) ||
         llvm::is_contained({Op::kAdd, Op::kMultiply, Op::kMin, Op::kMax, Op::kEqual}, op);
}

// The operand that changes more goes first.
bool Precedes(const Node* a, const Node* b) {
  return std::tuple(a->varies, a->scope, a->id) > std::tuple(b->varies, b->scope, b->id);
}

Type Signedness(const Node* like, bool is_signed) {
  return is_signed ? Type{Type::kSigned, static_cast<uint8_t>(like->width())} : Type{};
}

}  // namespace

size_t Builder::Hash::operator()(const Node* node) const {
  return llvm::hash_combine(node->op, node->immediate, node->lanes,
                            llvm::hash_combine_range(node->operands));
}

bool Builder::Same::operator()(const Node* a, const Node* b) const {
  return a->op == b->op && a->type == b->type && a->from == b->from &&
         a->immediate == b->immediate && a->lanes == b->lanes && a->operands == b->operands;
}

Node* Builder::Make(Node node) {
  const bool floats = Floats(node.op) && node.bodies.empty();
  if (floats) {
    if (const auto found = floating_.find(&node); found != floating_.end()) return *found;
  }
  node.id = function.nodes.size();
  node.block = floats ? nullptr : block;
  DeriveProperties(node, function.wave_size);
  Node* made = &function.nodes.emplace_back(std::move(node));
  if (floats) {
    floating_.insert(made);
  } else if (IsTerminator(made->op)) {
    block->terminator = made;
  } else {
    (made->op == Op::kPhi ? block->phis : block->nodes).push_back(made);
  }
  return made;
}

Node* Builder::Apply(Op op, Type type, Nodes operands, Type from, uint64_t immediate) {
  Node node = {op, type, from, immediate, llvm::SmallVector<Node*, 3>(operands)};
  if (IsInteger(op) && llvm::all_of(operands, [](const Node* each) { return each->IsKnown(); })) {
    const auto in_lane = [&](unsigned lane) {
      const auto x = [&](size_t i) { return i < operands.size() ? operands[i]->InLane(lane) : 0; };
      return Evaluate(op, operands[0]->width(), node.is_signed(), x(0), x(1), x(2));
    };
    return llvm::any_of(operands, [](const Node* each) { return each->varies; })
               ? Lanes(type, in_lane)
               : Constant(type, in_lane(0));
  }
  if (Commutes(op) && Precedes(node[1], node[0])) std::swap(node.operands[0], node.operands[1]);
  DeriveProperties(node, function.wave_size);
  if (node.ones == 0) return Constant(type, 0);
  if (nesting_ < kMaxNesting) {
    const llvm::SaveAndRestore deeper(nesting_, nesting_ + 1);
    if (Node* simpler = Simplify(*this, node)) return simpler;
  }
  return Make(std::move(node));
}

Node* Builder::Append(Op op, Type type, Nodes operands, uint64_t immediate,
                      llvm::ArrayRef<Block*> bodies) {
  return Make({op,
               type,
               {},
               immediate,
               llvm::SmallVector<Node*, 3>(operands),
               llvm::SmallVector<Block*, 0>(bodies)});
}

Node* Builder::Result(Node* owner, unsigned place, Type type) {
  return Append(Op::kResult, ContainerOf(type), {owner}, place);
}

void Builder::End(Op op, Nodes operands, llvm::ArrayRef<Block*> successors, uint64_t immediate) {
  Append(op, kVoid, operands, immediate);
  for (Block* successor : successors) {
    block->successors.push_back(successor);
    successor->predecessors.push_back(block);
  }
}

Block* Builder::Body(llvm::function_ref<llvm::SmallVector<Node*>()> fill, bool is_cold) {
  Block* body = function.NewBlock();
  body->is_cold = is_cold;
  const llvm::SaveAndRestore inside(block, body);
  End(Op::kYield, fill());
  return body;
}

Node* Builder::Constant(Type type, uint64_t bits) {
  type = ContainerOf(type);
  return Leaf(Op::kConstant, type, bits & LowBits(type.bits));
}

Node* Builder::Lanes(Type type, llvm::function_ref<uint64_t(unsigned)> value) {
  type = ContainerOf(type);
  LaneValues values = {};
  for (unsigned lane = 0; lane < function.wave_size; ++lane)
    values[lane] = value(lane) & LowBits(type.bits);
  if (llvm::all_equal(llvm::ArrayRef(values).take_front(function.wave_size)))
    return Constant(type, values[0]);
  return Make(
      {.op = Op::kLanes, .type = type, .lanes = &*function.lane_values.insert(values).first});
}

Node* Builder::Binary(Op op, Node* a, Node* b, bool is_signed) {
  const bool compares = op >= Op::kEqual && op <= Op::kCarry;
  const bool has_sign = llvm::is_contained(
      {Op::kDivide, Op::kRemainder, Op::kShiftRight, Op::kMin, Op::kMax, Op::kLess}, op);
  return Apply(op, compares ? kBool : ContainerOf(a->type), {a, b},
               Signedness(a, is_signed && has_sign));
}

Node* Builder::Binary(Op op, Node* a, uint64_t b, bool is_signed) {
  const bool shifts = op == Op::kShiftLeft || op == Op::kShiftRight;
  return Binary(op, a, Constant(shifts ? kU32 : a->type, b), is_signed);
}

Node* Builder::Select(Node* condition, Node* yes, Node* no) {
  return Apply(Op::kSelect, ContainerOf(yes->type), {condition, yes, no});
}

Node* Builder::Extend(Node* a, bool is_signed) {
  return a->width() == 64 ? a : Apply(Op::kExtend, kU64, {a}, Signedness(a, is_signed));
}

Node* Builder::Low(Node* a) {
  if (a->width() == 32) return a;
  if (const auto found = lows_.find(a); found != lows_.end()) return found->second;
  Node* low = Apply(Op::kLow, kU32, {a});
  return lows_[a] = low;
}

Node* Builder::Pair(Node* low, Node* high) {
  if (const auto found = pairs_.find({low, high}); found != pairs_.end()) return found->second;
  Node* pair = Apply(Op::kPair, kU64, {low, high});
  return pairs_[{low, high}] = pair;
}

Node* Builder::Rarely(Node* condition, Node* quick, Node* general) {
  return Apply(Op::kRarely, ContainerOf(quick->type), {condition, quick, general});
}

bool IsSubset(const Node* a, const Node* b, unsigned depth) {
  if (a == b || a->Is(0) || (b->IsConstant() && (a->ones & ~b->immediate) == 0)) return true;
  if (depth == 0) return false;
  const auto is_within = [&](const Node* part) { return IsSubset(part, b, depth - 1); };
  if (a->op == Op::kAnd && llvm::any_of(a->operands, is_within)) return true;
  if ((a->op == Op::kOr || a->op == Op::kXor) && llvm::all_of(a->operands, is_within)) return true;
  return b->op == Op::kOr && llvm::is_contained(b->operands, a);
}

std::optional<uint64_t> DistanceOf(const Node* pc) {
  if (pc->op == Op::kAddress) return pc->immediate;
  if (pc->op != Op::kAdd || (*pc)[0]->op != Op::kAddress || !(*pc)[1]->IsConstant())
    return std::nullopt;
  return (*pc)[0]->immediate + (*pc)[1]->immediate;
}

}  // namespace wavejit::jit::ir
