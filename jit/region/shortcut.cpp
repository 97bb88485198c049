#include "jit/region/shortcut.h"

#include "jit/lower/branch.h"
#include "jit/lower/field_merger.h"
#include "jit/lower/lowering.h"
#include "jit/lower/progressions.h"
#include "jit/region/region_state.h"
#include "jit/region/shortcut_path.h"
#include "lib/machine/group_registers.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace wavejit::jit {
namespace {

using Node = RegionGraph::Node;
using Registers = RegionState::Registers;
using Nodes = llvm::ArrayRef<unsigned>;

class ShortcutLowering {
 public:
  ShortcutLowering(const RegionGraph& graph, llvm::Function& function)
      : graph_(graph),
        builder_(function.getContext(), graph.geometry),
        ir_(builder_.ir),
        state_(builder_, function),
        loop_(builder_, state_, graph.shortcut_shape, graph.nodes[graph.root].start().mode),
        merger_(builder_),
        progressions_(builder_, loop_) {
    builder_.loop = &loop_;
    builder_.merger = &merger_;
    builder_.progressions = &progressions_;
  }

  // False if it has assumed something of a late step that no address needs.
  bool Run(bool allows_late_steps) {
    loop_.late_steps.allowed = allows_late_steps;
    state_.BeginNode(KnownAtStart());
    for (Nodes path = graph_.shortcut; !path.empty(); path = path.drop_front()) {
      const Node& node = graph_.nodes[path.front()];
      if (arrivals_.contains(path.front())) Join(path.front());
      if (!IsReached()) continue;
      const bool may_be_skipped = !arrivals_.empty() && node.is_entry;
      const Outcome outcome = may_be_skipped ? LowerGuarded(path.front()) : LowerNode(node);
      LeaveNode(node, outcome, path.drop_front());
    }
    merger_.Finish();
    loop_.groups().Finish();
    return !loop_.late_steps.assumed || loop_.late_steps.used;
  }

 private:
  struct Arrival {
    llvm::BasicBlock* block;
    Registers registers;
  };

  bool IsReached() const { return ir_.GetInsertBlock() != nullptr; }

  RegionState::Knowledge KnownAtStart() {
    RegionState::Knowledge known;
    known.vectors[0] = {progressions_.PackedIds(), /*in_memory=*/false};
    // Only a wave that leaves the loop stores registers.
    for (unsigned number = 0; number < kFirstGroupRegister; ++number) {
      const WaveLoop::InPrologue in_prologue(loop_);
      known.scalars[number] = {state_.ReadScalar(Value::U32(number), 0), /*in_memory=*/true};
    }
    if (const unsigned id = loop_.shape().id_register; id < kScalarRegisters) {
      known.scalars[id].value = loop_.groups().ReadEachTime(id);
    }
    known.scalars[kWaveIndexRegister].value = loop_.wave_index();
    known.scalars[kBarrierArrivalsRegister].value = Value::U32(0);
    for (const auto& [i, half] : llvm::enumerate(builder_.Dwords(loop_.FirstExec()))) {
      known.scalars[kExecRegister + i] = {half, /*in_memory=*/!loop_.shape().is_ragged()};
    }
    return known;
  }

  // What the node assumes may well be false if no wave runs it, so only those that do test it.
  Outcome LowerGuarded(unsigned index) {
    const Node& node = graph_.nodes[index];
    llvm::BasicBlock* test = ir_.GetInsertBlock();
    llvm::BasicBlock* irregular = builder_.NewBlock("irregular");
    llvm::BasicBlock* regular = builder_.NewBlock("regular");
    ir_.SetInsertPoint(irregular);
    Leave(Stop::kContinue, state_.Locate(Value::Known(pcode::kU64, node.start().pc)), index);
    ir_.SetInsertPoint(regular);
    loop_.BeginGuard();
    Outcome outcome = LowerNode(node);
    const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
    ir_.SetInsertPoint(test);
    builder_.BranchUnlikely(builder_.Scalar(builder_.Not(loop_.EndGuard())), irregular, regular);
    return outcome;
  }

  Outcome LowerNode(const Node& node) {
    state_.NoteApproximations(node);
    Outcome outcome;
    for (auto [instruction, demand] : llvm::zip(node.instructions, DemandsOf(node))) {
      outcome = {};
      ++count_;
      if (!instruction.effects.has_effect) continue;
      // Other waves and reports of faults see the barrier's registers. The rest are not stored.
      RegionState::Demand lazy = {demand.live};
      lazy.stored_scalars.set() <<= kBarrierArrivalsRegister;
      state_.BeginInstruction(instruction.effects, lazy);
      Placement placement = instruction.placement;
      placement.count = count_;
      outcome = LowerInstruction(builder_, state_, instruction.halves, placement);
      state_.EndInstruction();
    }
    return outcome;
  }

  // `ahead` is the rest of the path.
  void LeaveNode(const Node& node, const Outcome& outcome, Nodes ahead) {
    for (const Exit& exit : outcome.exits) {
      if (exit.condition.Is(0)) continue;
      const RegionGraph::Edge edge = state_.EdgeOf(node, exit);
      if (exit.condition.Is(1)) {
        const bool goes_on = exit.why == Stop::kContinue && !ahead.empty() && edge == ahead.front();
        if (!goes_on) Take(exit, edge, ahead);
        return;
      }
      loop_.NoteBranch();
      llvm::BasicBlock* taken = builder_.NewBlock("taken");
      llvm::BasicBlock* not_taken = builder_.NewBlock("not_taken");
      if (StaysOnPath(edge, ahead)) {
        ir_.CreateCondBr(builder_.Scalar(exit.condition), taken, not_taken);
      } else {
        builder_.BranchUnlikely(builder_.Scalar(exit.condition), taken, not_taken);
      }
      ir_.SetInsertPoint(taken);
      Take(exit, edge, ahead);
      ir_.SetInsertPoint(not_taken);
    }
  }

  // Whether a branch goes to a later node of the same phase.
  bool StaysOnPath(const RegionGraph::Edge& edge, Nodes ahead) const {
    for (const unsigned index : ahead) {
      if (edge == index) return HasFewLiveRegisters(graph_.nodes[index]);
      if (EndsInBarrier(graph_.nodes[index])) break;
    }
    return false;
  }

  // Afterwards, code goes nowhere unless this has begun a phase.
  void Take(const Exit& exit, const RegionGraph::Edge& edge, Nodes ahead) {
    const auto has_signalled = [&] {
      return state_.ReadScalar(Value::U32(kBarrierArrivalsRegister), 0).Is(loop_.phase() + 1);
    };
    if (exit.why == Stop::kEnd) {
      loop_.Close(count_);
      loop_.CloseGroup();
      state_.Leave(Stop::kEnd, exit.pc, Value::U32(0));
    } else if (exit.why == Stop::kContinue && StaysOnPath(edge, ahead)) {
      Depart(*edge);
    } else if (exit.why == Stop::kBarrier && has_signalled()) {
      PassBarrier(graph_.nodes[*edge], exit.pc);
      if (!ahead.empty()) return;
      Leave(Stop::kContinue, exit.pc, edge);
    } else {
      Leave(exit.why, exit.pc, edge);
    }
    ir_.ClearInsertionPoint();
  }

  void Leave(Stop why, const Value& pc, const RegionGraph::Edge& edge) {
    state_.StoreLive(edge ? graph_.nodes[*edge].live_in : Live::Everything());
    state_.Leave(why, pc, Value::U32(count_));
  }

  void Depart(unsigned to) {
    Registers registers = state_.ReadLive(graph_.nodes[to].live_in);
    state_.Burn(Value::U32(count_));
    arrivals_[to].push_back({ir_.GetInsertBlock(), std::move(registers)});
  }

  void Join(unsigned index) {
    if (IsReached()) Depart(index);
    count_ = 0;
    const std::vector<Arrival> arrivals = std::move(arrivals_.extract(index).mapped());
    const auto arms = llvm::map_to_vector<4>(arrivals, [](auto& each) { return each.block; });
    ir_.SetInsertPoint(arms.front());
    JoinArms(builder_, arms);
    Registers merged = arrivals.front().registers;
    for (const auto file : {&Registers::scalars, &Registers::vectors}) {
      for (auto& [number, value] : merged.*file) {
        const auto in_arm = [&](const Arrival& each) { return (each.registers.*file).at(number); };
        value = MergeArms(builder_, arms, llvm::map_to_vector<4>(arrivals, in_arm));
      }
    }
    state_.BeginNode(merged);
  }

  // Parks each wave, and takes them up again in a new loop. What is hoisted or follows the ids is
  // still known there.
  void PassBarrier(const Node& after, const Value& pc) {
    Registers registers = state_.ReadLive(after.live_in);
    const bool has_every_item = loop_.IsEveryItem(state_.ReadMask(kExecRegister));
    WaveState before(builder_, loop_.Parked());
    for (const auto& [number, value] : registers.scalars) {
      before.WriteScalar(Value::U32(number), 0, value);
    }
    for (const auto& [number, value] : registers.vectors) {
      before.WriteVector(Value::U32(number), value, Value::Known(builder_.MaskType(), UINT64_MAX));
    }
    ir_.CreateStore(builder_.Scalar(pc), before.Member(offsetof(Wave, pc)));
    ir_.CreateStore(ir_.getInt32(after.start().mode), before.Member(offsetof(Wave, mode)));
    loop_.Hoist(pc);
    merger_.Finish();
    loop_.Close(std::exchange(count_, 0));
    loop_.Reopen(after.start().mode);

    WaveState parked(builder_, loop_.Parked());
    for (auto& [number, value] : registers.scalars) {
      if (!loop_.Hoist(value)) value = parked.ReadScalar(Value::U32(number), 0);
    }
    if (has_every_item) {
      for (const auto& [i, half] : llvm::enumerate(builder_.Dwords(loop_.FirstExec()))) {
        registers.scalars[kExecRegister + i] = half;
      }
    }
    for (auto& [number, value] : registers.vectors) {
      if (loop_.Hoist(value)) continue;
      const std::optional<Progression> progression = progressions_.Find(value);
      value = parked.ReadVector(Value::U32(number), 0);
      if (progression) progressions_.Note(value, *progression);
    }
    state_.BeginNode(registers);
  }

  const RegionGraph& graph_;
  Builder builder_;
  llvm::IRBuilder<>& ir_;
  RegionState state_;
  WaveLoop loop_;
  FieldMerger merger_;
  Progressions progressions_;
  std::map<unsigned, std::vector<Arrival>> arrivals_;  // By the later nodes that they go to.
  unsigned count_ = 0;                                 // Instructions that have burnt no fuel yet.
};

}  // namespace

void LowerShortcut(const RegionGraph& graph, llvm::Function& function) {
  if (ShortcutLowering(graph, function).Run(/*allows_late_steps=*/true)) return;
  // That step is more likely a hash's multiplier, which would fail the prologue every time.
  function.deleteBody();
  ShortcutLowering(graph, function).Run(/*allows_late_steps=*/false);
}

}  // namespace wavejit::jit
