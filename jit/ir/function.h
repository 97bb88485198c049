#pragma once

#include <array>
#include <deque>
#include <vector>

#include "absl/container/node_hash_set.h"
#include "jit/ir/op.h"
#include "lib/machine/wave.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace wavejit::jit::ir {

using pcode::kBool;
using pcode::kU32;
using pcode::kU64;
using pcode::kVoid;
using pcode::Type;

// A value has 1, 32 or 64 bits. A narrower type fills them with its sign or with zeros.
inline Type ContainerOf(Type type) {
  if (type == kBool || type == kVoid) return type;
  return type.bits <= 32 ? kU32 : kU64;
}

// For how long a value stays the same.
enum class Scope : uint8_t { kConstant, kField, kLaunch, kGroup, kWave };

using LaneValues = std::array<uint64_t, kMaxLanes>;

struct Block;

// An operation, and its value. Every lane is computed, whatever EXEC is.
struct Node {
  Node* operator[](size_t i) const { return operands[i]; }
  unsigned width() const { return ContainerOf(type).bits; }
  bool is_signed() const { return from.kind == Type::kSigned; }
  bool IsConstant() const { return op == Op::kConstant; }
  bool Is(uint64_t bits) const { return IsConstant() && immediate == (bits & LowBits(width())); }
  bool IsAllOnes() const { return Is(UINT64_MAX); }
  // Whether each lane's value is known, which InLane then gives.
  bool IsKnown() const { return op <= Op::kLanes; }
  uint64_t InLane(unsigned lane) const { return lanes == nullptr ? immediate : (*lanes)[lane]; }
  // Whether a slot holds it.
  bool IsField() const { return scope == Scope::kField; }
  // Whether each user gets it anew, so that it needs no place.
  bool IsFree() const { return IsLeaf(op) || IsField(); }

  Op op;
  Type type;
  Type from;
  uint64_t immediate = 0;
  llvm::SmallVector<Node*, 3> operands;
  llvm::SmallVector<Block*, 0> bodies;
  const LaneValues* lanes = nullptr;

  // The builder works these out.
  uint32_t id = 0;  // Higher than those of its operands and its bodies' nodes, except in a phi.
  Scope scope = Scope::kWave;
  bool varies = false;  // From lane to lane. Otherwise it is uniform.
  bool has_effect = false;
  uint64_t ones = UINT64_MAX;     // The bits that may be set.
  uint64_t highest = UINT64_MAX;  // As an unsigned number.
  uint64_t example = 0;           // What a field is in the instruction at hand.
  Block* block = nullptr;         // Null while it floats.
};

// Nodes that follow each other in a block, and that the host runs in one loop over its vectors.
struct Run {
  unsigned first;
  unsigned count;
  unsigned unroll;  // Host vectors in each trip.
  // If set, a bool that the run uses. Where it is false in all of a trip's lanes, nobody needs more
  // of the run than the last operands of these selects.
  const Node* busy = nullptr;
  std::vector<const Node*> merges;
};

// A basic block, or the body of a node.
struct Block {
  std::vector<Node*> phis;
  std::vector<Node*> nodes;
  Node* terminator = nullptr;
  llvm::SmallVector<Block*, 2> predecessors;
  llvm::SmallVector<Block*, 2> successors;
  double frequency = 1;        // A guess, for each wave.
  bool is_cold = false;        // For a body that seldom runs.
  std::optional<uint64_t> pc;  // From the region's first, if GPU code starts here.
  std::vector<Run> runs;
  unsigned piece = 0;  // The host function that it is compiled in.

  // FindDominators sets these. A body's dominator is its owner's block.
  unsigned index = 0;
  Block* dominator = nullptr;
  unsigned depth = 0;
};

struct Function {
  // A kernel starts with three blocks: for the launch, for each workgroup and for each wave.
  static constexpr unsigned kGroupBlock = 1;
  static constexpr unsigned kWaveBlock = 2;

  explicit Function(unsigned wave_size) : wave_size(wave_size) {}
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): moving a deque allocates.
  Function(Function&&) = default;
  Function& operator=(Function&&) = default;

  Block* NewBlock() { return &all_blocks.emplace_back(); }
  Type MaskType() const { return Type::Unsigned(wave_size); }

  unsigned wave_size;
  bool is_kernel = false;
  std::vector<Block*> blocks;  // Without bodies. Only a kLoop goes to an earlier one.
  std::deque<Node> nodes;      // By id.
  std::deque<Block> all_blocks;
  absl::node_hash_set<LaneValues> lane_values;
};

// Visits the node, and all those in its bodies.
void ForEachWithin(Node& node, llvm::function_ref<void(Node&)> visit);

// Visits the operands that the node and its bodies take from outside.
void ForEachUse(Node& node, llvm::function_ref<void(Node*)> visit);

// By id: whether an effect or a terminator depends on the node.
std::vector<bool> FindLive(const Function& function);

void FindDominators(Function& function);
// The nearest block that dominates both. Either may be null.
Block* CommonDominator(Block* a, Block* b);

}  // namespace wavejit::jit::ir
