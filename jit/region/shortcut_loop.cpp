#include "jit/region/shortcut_loop.h"

#include "jit/region/loop_chain.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace wavejit::jit {
namespace {

// Where lanes lie apart, the region can read ahead or run them in turn. That repays its start after
// about this many trips, and sooner if few lanes are active.
constexpr uint32_t kScatteredTrips = 16;
constexpr uint32_t kWeightOfFewLanes = 4;

// The region must run the trip in which the wave's turn ends.
int64_t MostInstructions(const RegionGraph& graph) {
  int64_t most = kTurnInstructions;
  for (const unsigned index : graph.shortcut) most -= std::ssize(graph.nodes[index].instructions);
  return std::max<int64_t>(most, 0);
}

llvm::BasicBlock* EnterHead(Builder& builder) {
  llvm::BasicBlock* head = builder.NewBlock("trip");
  builder.ir.CreateBr(head);
  builder.ir.SetInsertPoint(head);
  return head;
}

}  // namespace

ShortcutLoop::ShortcutLoop(Builder& builder, const RegionGraph& graph,
                           llvm::ArrayRef<unsigned> body, RegionState::Registers& registers,
                           const Value& instructions, std::set<unsigned>& unlike)
    : builder_(builder),
      body_(body),
      most_instructions_(MostInstructions(graph)),
      diverges_(FindLoopChain(graph, body.front()).has_value()),
      has_leaps_(graph.nodes[body.front()].has_leaps),
      outer_scatters_(std::exchange(builder.loop->scatters, false)),
      head_(EnterHead(builder)),
      instructions_(builder, instructions, /*varies=*/false),
      patience_(builder, Value::Known(pcode::kI32, kScatteredTrips), /*varies=*/false),
      registers_(builder, llvm::map_to_vector(body, [&](unsigned i) { return &graph.nodes[i]; }),
                 registers, unlike) {
  for (const unsigned index : body) {
    for (const RegionGraph::Instruction& each : graph.nodes[index].instructions) {
      // An earlier trip comes before all of the loop.
      if (each.effects.changes_global) builder.loop->NoteWrite();
      if (each.effects.site && !each.effects.vector_writes.empty()) builder.loop->NoteAcquire();
    }
  }
}

void ShortcutLoop::Repeat(const Value& instructions, const Value& exec) {
  Builder& b = builder_;
  const auto weight = [](uint32_t trips) { return Value::Known(pcode::kI32, trips); };
  const bool scatters = b.loop->scatters;
  Value stays = b.Apply(Op::kLess, instructions, most_instructions_);
  Value patience = patience_.value();
  // Without mask registers, even a trip that only computes is slow for a few stragglers.
  if (scatters || has_leaps_ || (diverges_ && !b.HasMaskRegisters())) {
    const Value has_few_lanes = b.Apply(Op::kLessOrEqual, b.CountOrReverse(Op::kPopcount, exec),
                                        MostStragglers(b.geometry, scatters, has_leaps_));
    patience =
        b.Apply(Op::kSubtract, patience,
                b.Select(has_few_lanes, weight(kWeightOfFewLanes), weight(scatters ? 1 : 0)));
    stays = b.Apply(Op::kAnd, stays, b.Not(b.Apply(Op::kLessOrEqual, patience, 0)));
  }
  instructions_.Repeat(instructions);
  patience_.Repeat(patience);
  registers_.Repeat();
  llvm::BasicBlock* leaves = b.NewBlock("long_loop");
  b.BranchUnlikely(b.Scalar(b.Not(stays)), leaves, head_);
  b.ir.SetInsertPoint(leaves);
}

void ShortcutLoop::Close() {
  instructions_.Close();
  patience_.Close();
  registers_.Close();
  builder_.loop->scatters = outer_scatters_;
}

}  // namespace wavejit::jit
