#pragma once

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "jit/ir/function.h"

namespace wavejit::jit::ir {

// Adds nodes to a function. Arithmetic is folded and simplified as it is made, and no two floating
// nodes are the same.
class Builder {
 public:
  using Nodes = llvm::ArrayRef<Node*>;

  explicit Builder(Function& function) : function(function) {}

  // Adds the node as it is. One that does not float goes to the end of `block`.
  Node* Make(Node node);
  // Any floating operation.
  Node* Apply(Op op, Type type, Nodes operands, Type from = {}, uint64_t immediate = 0);
  // Any other.
  Node* Append(Op op, Type type, Nodes operands, uint64_t immediate = 0,
               llvm::ArrayRef<Block*> bodies = {});
  Node* Result(Node* owner, unsigned place, Type type = kU32);
  // Ends `block`.
  void End(Op op, Nodes operands, llvm::ArrayRef<Block*> successors = {}, uint64_t immediate = 0);
  // Makes a body, in which `fill` builds what it yields.
  Block* Body(llvm::function_ref<llvm::SmallVector<Node*>()> fill, bool is_cold = false);

  Node* Constant(Type type, uint64_t bits);
  Node* U32(uint32_t bits) { return Constant(kU32, bits); }
  Node* U64(uint64_t bits) { return Constant(kU64, bits); }
  Node* Bool(bool truth) { return Constant(kBool, truth ? 1 : 0); }
  Node* AllLanes() { return Constant(function.MaskType(), UINT64_MAX); }
  Node* Lanes(Type type, llvm::function_ref<uint64_t(unsigned lane)> value);
  Node* Leaf(Op op, Type type, uint64_t immediate = 0) { return Make({op, type, {}, immediate}); }

  Node* Binary(Op op, Node* a, Node* b, bool is_signed = false);
  Node* Binary(Op op, Node* a, uint64_t b, bool is_signed = false);
  Node* Add(Node* a, auto b) { return Binary(Op::kAdd, a, b); }
  Node* Subtract(Node* a, auto b) { return Binary(Op::kSubtract, a, b); }
  Node* Multiply(Node* a, auto b) { return Binary(Op::kMultiply, a, b); }
  Node* And(Node* a, auto b) { return Binary(Op::kAnd, a, b); }
  Node* Or(Node* a, auto b) { return Binary(Op::kOr, a, b); }
  Node* Xor(Node* a, auto b) { return Binary(Op::kXor, a, b); }
  Node* ShiftLeft(Node* a, auto b) { return Binary(Op::kShiftLeft, a, b); }
  Node* ShiftRight(Node* a, auto b, bool is_signed = false) {
    return Binary(Op::kShiftRight, a, b, is_signed);
  }
  Node* Equal(Node* a, auto b) { return Binary(Op::kEqual, a, b); }
  Node* Less(Node* a, auto b, bool is_signed = false) { return Binary(Op::kLess, a, b, is_signed); }
  Node* AtMost(Node* a, Node* b, bool is_signed = false) { return Not(Less(b, a, is_signed)); }
  Node* Not(Node* a) { return Xor(a, UINT64_MAX); }
  Node* Unary(Op op, Node* a) { return Apply(op, ContainerOf(a->type), {a}); }
  Node* Select(Node* condition, Node* yes, Node* no);
  // To 64 bits, unless it has them.
  Node* Extend(Node* a, bool is_signed = false);
  // The low dword, or a dword itself.
  Node* Low(Node* a);
  Node* High(Node* a) { return Apply(Op::kHigh, kU32, {a}); }
  Node* Pair(Node* low, Node* high);
  Node* Ballot(Node* condition) { return Apply(Op::kBallot, function.MaskType(), {condition}); }
  Node* LaneBit(Node* mask) { return Apply(Op::kLaneBit, kBool, {mask}); }
  Node* Permute(Node* value, Node* lane) {
    return Apply(Op::kPermute, ContainerOf(value->type), {value, lane});
  }
  Node* Rarely(Node* condition, Node* quick, Node* general);

  Function& function;
  Block* block = nullptr;

 private:
  struct Hash {
    size_t operator()(const Node* node) const;
  };
  struct Same {
    bool operator()(const Node* a, const Node* b) const;
  };

  absl::flat_hash_set<Node*, Hash, Same> floating_;
  // Their rules follow both operands, so they would take exponential time.
  absl::flat_hash_map<Node*, Node*> lows_;
  absl::flat_hash_map<std::pair<Node*, Node*>, Node*> pairs_;
  unsigned nesting_ = 0;  // Of rules that apply others.
};

// Whether every bit of the mask `a` is surely set in `b`.
bool IsSubset(const Node* a, const Node* b, unsigned depth = 6);

// The distance from the region's first instruction, if the value is so far from it.
std::optional<uint64_t> DistanceOf(const Node* pc);

}  // namespace wavejit::jit::ir
