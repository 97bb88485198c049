#include "jit/region/lone_loop.h"

#include "jit/region/first_lane_state.h"

namespace wavejit::jit {
namespace {

using Node = RegionGraph::Node;

class LoneLowering {
 public:
  LoneLowering(Builder& builder, RegionState& region, const RegionGraph& graph,
               const LoneLoop& loop, llvm::function_ref<void(unsigned)> go_to)
      : builder_(builder),
        ir_(builder.ir),
        region_(region),
        nodes_(graph.nodes),
        loop_(loop),
        go_to_(go_to),
        state_(builder, region, nodes_.slice(loop.first, loop.last - loop.first + 1)),
        fuel_(state_.NewVariable()),
        spent_(state_.NewVariable()) {}

  std::map<unsigned, llvm::BasicBlock*> Run() {
    std::map<unsigned, llvm::BasicBlock*> entries;
    for (unsigned i = loop_.first; i <= loop_.last; ++i) {
      if (!nodes_[i].last_of_loop || !nodes_[i].is_entry) continue;
      ir_.SetInsertPoint(entries[i] = builder_.NewBlock("enter_lone"));
      state_.LoadAll();
      ir_.CreateStore(ir_.CreateTrunc(region_.Burn(Value::U32(0)), ir_.getInt32Ty()), fuel_);
      state_.Write(spent_, Value::U32(0));
      region_.ForgetReadAhead();
      ir_.CreateBr(BlockAt({i, 0, /*active=*/true}));
    }
    while (!pending_.empty()) LowerFrom(pending_.pop_back_val());
    return entries;
  }

 private:
  // Code after a write of EXEC has a copy for each of its two values.
  struct Place {
    unsigned node;
    unsigned instruction;
    bool active;

    auto operator<=>(const Place&) const = default;
  };

  llvm::BasicBlock* BlockAt(const Place& place) {
    llvm::BasicBlock*& block = blocks_[place];
    if (block == nullptr) {
      block = builder_.NewBlock("lone");
      pending_.push_back(place);
    }
    return block;
  }

  void LowerFrom(const Place& place) {
    const Node& node = nodes_[place.node];
    const auto count = static_cast<unsigned>(node.instructions.size());
    ir_.SetInsertPoint(blocks_[place]);
    if (place.instruction == 0) region_.NoteApproximations(node);
    state_.SetActive(place.active);
    state_.unburnt = state_.Read(spent_);
    Outcome outcome;
    for (unsigned i = place.instruction; i < count; ++i) {
      const RegionGraph::Instruction& instruction = node.instructions[i];
      Placement placement = instruction.placement;
      placement.count = i + 1;
      state_.set_site(instruction.effects.site.value_or(0));
      outcome = LowerInstruction(builder_, state_, instruction.halves, placement);
      if (instruction.effects.exec != Effects::kKeeps) {
        BranchOnExec(place.node, placement);
        return;
      }
    }
    state_.unburnt = builder_.Apply(Op::kAdd, state_.unburnt, count);
    state_.Write(spent_, state_.unburnt);
    for (const Exit& exit : outcome.exits) {
      if (exit.condition.Is(0)) continue;
      if (exit.condition.Is(1)) {
        Take(place, *region_.EdgeOf(node, exit));
        return;
      }
      llvm::BasicBlock* taken = builder_.NewBlock("taken");
      llvm::BasicBlock* not_taken = builder_.NewBlock("not_taken");
      ir_.CreateCondBr(builder_.Scalar(exit.condition), taken, not_taken);
      ir_.SetInsertPoint(taken);
      Take(place, *region_.EdgeOf(node, exit));
      ir_.SetInsertPoint(not_taken);
    }
    Take(place, *node.next);
  }

  // If the instruction has woken other lanes, the wave goes on outside the region.
  void BranchOnExec(unsigned node, const Placement& placement) {
    const Value exec = state_.ReadMask(kExecRegister);
    const auto next = [&](bool active) { return BlockAt({node, placement.count, active}); };
    if (exec.Is(0) || exec.Is(1)) {
      ir_.CreateBr(next(exec.Is(1)));
      return;
    }
    llvm::BasicBlock* crowded = builder_.NewBlock("crowded");
    llvm::BasicBlock* alone = builder_.NewBlock("alone");
    builder_.BranchUnlikely(
        builder_.Scalar(builder_.Not(builder_.Apply(Op::kLessOrEqual, exec, 1))), crowded, alone);
    ir_.SetInsertPoint(crowded);
    state_.StoreLive(Live::Everything());
    Leave(Stop::kContinue, placement.next_pc, placement.count);
    ir_.SetInsertPoint(alone);
    ir_.CreateCondBr(builder_.Scalar(state_.LaneBit(exec)), next(true), next(false));
  }

  void Leave(Stop why, uint64_t pc, unsigned count) {
    state_.Leave(why, state_.Locate(Value::Known(pcode::kU64, pc)), Value::U32(count));
  }

  void Take(const Place& from, unsigned to) {
    const Node& target = nodes_[to];
    if (nodes_[from.node].GoesBackTo(target)) {
      llvm::BasicBlock* empty = builder_.NewBlock("out_of_fuel");
      llvm::BasicBlock* loops = builder_.NewBlock("loop");
      builder_.BranchUnlikely(
          ir_.CreateICmpSLT(builder_.Scalar(state_.Read(fuel_)), builder_.Scalar(state_.unburnt)),
          empty, loops);
      ir_.SetInsertPoint(empty);
      state_.StoreLive(target.live_in);
      Leave(Stop::kOutOfFuel, target.start().pc, 0);
      ir_.SetInsertPoint(loops);
    }
    if (loop_.Has(to)) {
      ir_.CreateBr(BlockAt({to, 0, from.active}));
      return;
    }
    state_.StoreLive(target.live_in);
    state_.Burn(Value::U32(0));
    go_to_(to);
  }

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  RegionState& region_;
  llvm::ArrayRef<Node> nodes_;
  LoneLoop loop_;
  llvm::function_ref<void(unsigned)> go_to_;
  FirstLaneState state_;
  llvm::Value* fuel_;   // What the wave had as it entered.
  llvm::Value* spent_;  // The instructions that it has run since.
  std::map<Place, llvm::BasicBlock*> blocks_;
  llvm::SmallVector<Place> pending_;
};

}  // namespace

std::map<unsigned, llvm::BasicBlock*> LowerLoneLoop(Builder& builder, RegionState& region,
                                                    const RegionGraph& graph, const LoneLoop& loop,
                                                    llvm::function_ref<void(unsigned)> go_to) {
  const llvm::IRBuilderBase::InsertPointGuard restore(builder.ir);
  return LoneLowering(builder, region, graph, loop, go_to).Run();
}

}  // namespace wavejit::jit
