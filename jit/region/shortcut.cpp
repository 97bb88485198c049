#include "jit/region/shortcut.h"

#include <list>

#include "jit/lower/branch.h"
#include "jit/lower/field_merger.h"
#include "jit/lower/lowering.h"
#include "jit/lower/progressions.h"
#include "jit/region/region_state.h"
#include "jit/region/shortcut_loop.h"
#include "jit/region/shortcut_path.h"
#include "lib/machine/group_registers.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace wavejit::jit {
namespace {

using Node = RegionGraph::Node;
using Registers = RegionState::Registers;
using Nodes = llvm::ArrayRef<unsigned>;

// What earlier attempts have found that they should not have assumed.
struct Lessons {
  bool allows_late_steps = true;
  std::vector<std::set<unsigned>> unlike;  // As LoopRegisters has it, by the loop's head.

  bool operator==(const Lessons&) const = default;
};

class ShortcutLowering {
 public:
  ShortcutLowering(const RegionGraph& graph, llvm::Function& function, Lessons& lessons)
      : graph_(graph),
        loops_(LoopsInShortcut(graph)),
        lessons_(lessons),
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

  // The code is of no use unless this gives true. Otherwise it has added to the lessons.
  bool Run() {
    const Lessons before = lessons_;
    loop_.late_steps.allowed = lessons_.allows_late_steps;
    state_.BeginNode(KnownAtStart());
    for (const auto& [place, index] : llvm::enumerate(graph_.shortcut)) {
      const Nodes ahead = llvm::ArrayRef(graph_.shortcut).drop_front(place + 1);
      if (arrivals_.contains(index)) Join(index);
      if (IsReached() && !loops_[place].empty()) OpenLoop(loops_[place]);
      if (IsReached()) {
        const Node& node = graph_.nodes[index];
        const bool needs_guard = (!arrivals_.empty() && node.is_entry) || !open_loops_.empty() ||
                                 loop_.hoister().has_variables();
        LeaveNode(node, needs_guard ? LowerGuarded(index) : LowerNode(node), ahead);
      }
      for (; !open_loops_.empty() && open_loops_.back().EndsAt(index); open_loops_.pop_back()) {
        open_loops_.back().Close();
        state_.PrepareReadAhead(false);
      }
    }
    merger_.Finish();
    loop_.Finish();
    // Such a step is more likely a hash's multiplier, which would fail the prologue every time.
    if (loop_.late_steps.assumed && !loop_.late_steps.used) lessons_.allows_late_steps = false;
    return lessons_ == before;
  }

 private:
  struct Arrival {
    llvm::BasicBlock* block;
    Registers registers;
    Value instructions;
  };

  bool IsReached() const { return ir_.GetInsertBlock() != nullptr; }

  Value Instructions() { return builder_.Apply(Op::kAdd, state_.unburnt, count_); }

  RegionState::Knowledge KnownAtStart() {
    RegionState::Knowledge known;
    known.vectors[0] = {progressions_.PackedIds(), /*in_memory=*/false};
    // Only a wave that leaves the loop stores registers.
    for (unsigned number = 0; number < kFirstGroupRegister; ++number) {
      const WaveLoop::InPrologue in_prologue(loop_);
      known.scalars[number] = {state_.ReadScalar(Value::U32(number), 0), /*in_memory=*/true};
      if (number < 32 && (graph_.registers.constant_pointers >> number & 1) != 0) {
        loop_.constant_pointers.insert(builder_.Scalar(known.scalars[number].value));
      }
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
    merger_.Flush();
    llvm::BasicBlock* irregular = builder_.NewBlock("irregular");
    {
      const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
      ir_.SetInsertPoint(irregular);
      LeaveFor(index);
    }
    loop_.hoister().BeginGuard();
    Outcome outcome = LowerNode(node);
    for (ShortcutLoop& open : open_loops_) {
      if (!llvm::is_contained(node.Successors(), open.head())) continue;
      open.Follow(state_.ReadLive(CarriedTo(graph_, open.head())));
    }
    merger_.Flush();
    loop_.hoister().EndGuard(irregular);
    return outcome;
  }

  bool IsInnermost(Nodes body) const {
    const size_t head = body.begin() - graph_.shortcut.data();
    return llvm::all_of(llvm::ArrayRef(loops_).slice(head + 1, body.size() - 1),
                        std::mem_fn(&Nodes::empty));
  }

  void OpenLoop(Nodes body) {
    const auto reads_ahead = [&](unsigned index) { return graph_.nodes[index].ReadsAhead(); };
    state_.PrepareReadAhead(IsInnermost(body) && llvm::any_of(body, reads_ahead));
    Registers registers = state_.ReadLive(CarriedTo(graph_, body.front()));
    state_.unburnt = open_loops_
                         .emplace_back(builder_, graph_, body, registers, Instructions(),
                                       lessons_.unlike[body.front()])
                         .instructions();
    count_ = 0;
    state_.BeginNode(registers);
  }

  ShortcutLoop* FindOpenLoop(const RegionGraph::Edge& head) {
    const auto found = llvm::find_if(open_loops_, [&](auto& each) { return head == each.head(); });
    return found == open_loops_.end() ? nullptr : &*found;
  }

  Outcome LowerNode(const Node& node) {
    state_.NoteApproximations(node);
    Outcome outcome;
    for (auto [instruction, demand] :
         llvm::zip(node.instructions, DemandsOf(node.instructions, node.live_out))) {
      outcome = {};
      ++count_;
      if (instruction.releases) builder_.OrderStores();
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
        TakeLast(exit, edge, ahead);
        return;
      }
      loop_.NoteBranch();
      llvm::BasicBlock* taken = builder_.NewBlock("taken");
      llvm::BasicBlock* not_taken = builder_.NewBlock("not_taken");
      if (StaysOnPath(edge, ahead) || FindOpenLoop(edge) != nullptr) {
        ir_.CreateCondBr(builder_.Scalar(exit.condition), taken, not_taken);
      } else {
        builder_.BranchUnlikely(builder_.Scalar(exit.condition), taken, not_taken);
      }
      ir_.SetInsertPoint(taken);
      Take(exit, edge, ahead);
      ir_.SetInsertPoint(not_taken);
    }
    const Value next_pc = Value::Known(pcode::kU64, node.instructions.back().placement.next_pc);
    TakeLast({Stop::kContinue, Value::Bool(true), state_.Locate(next_pc)}, node.next, ahead);
  }

  void TakeLast(const Exit& exit, const RegionGraph::Edge& edge, Nodes ahead) {
    const bool goes_on = exit.why == Stop::kContinue && !ahead.empty() && edge == ahead.front();
    if (!goes_on) Take(exit, edge, ahead);
  }

  // Whether a branch goes to a later node of the same phase, and into a loop only at its head.
  bool StaysOnPath(const RegionGraph::Edge& edge, Nodes ahead) const {
    size_t end_of_loop = 0;
    for (size_t place = loops_.size() - ahead.size(); place < loops_.size(); ++place) {
      const unsigned index = graph_.shortcut[place];
      if (edge == index) return place >= end_of_loop && CarriesFewTo(graph_, index);
      if (EndsInBarrier(graph_.nodes[index])) break;
      end_of_loop = std::max(end_of_loop, place + loops_[place].size());
    }
    return false;
  }

  // Afterwards, code goes nowhere unless this has begun a phase.
  void Take(const Exit& exit, const RegionGraph::Edge& edge, Nodes ahead) {
    const auto has_signalled = [&] {
      return state_.ReadScalar(Value::U32(kBarrierArrivalsRegister), 0).Is(loop_.phase() + 1);
    };
    if (exit.why == Stop::kEnd) {
      CloseWave();
      loop_.CloseGroup();
      state_.Leave(Stop::kEnd, exit.pc, Value::U32(0));
    } else if (exit.why == Stop::kContinue && StaysOnPath(edge, ahead)) {
      Depart(*edge);
    } else if (exit.why == Stop::kContinue && FindOpenLoop(edge) != nullptr) {
      FindOpenLoop(edge)->Repeat(Instructions(), state_.ReadMask(kExecRegister));
      LeaveFor(*edge);
    } else if (exit.why == Stop::kBarrier && has_signalled() && !loop_.has_polled()) {
      PassBarrier(*edge, exit.pc);
      if (!ahead.empty()) return;
      Leave(Stop::kContinue, exit.pc, edge);
    } else {
      Leave(exit.why, exit.pc, edge);
    }
    ir_.ClearInsertionPoint();
  }

  void Leave(Stop why, const Value& pc, const RegionGraph::Edge& edge) {
    state_.StoreLive(edge ? graph_.nodes[*edge].live_in : Live::Everything());
    ir_.CreateStore(builder_.Scalar(Instructions()),
                    state_.Member(offsetof(Wave, shortcut_instructions)));
    state_.Leave(why, pc, Value::U32(count_));
  }

  void LeaveFor(unsigned index) {
    const Value pc = Value::Known(pcode::kU64, graph_.nodes[index].start().pc);
    Leave(Stop::kContinue, state_.Locate(pc), index);
  }

  void CloseWave() {
    loop_.Close(std::exchange(count_, 0));
    state_.unburnt = Value::U32(0);
  }

  void Depart(unsigned to) {
    Registers registers = state_.ReadLive(CarriedTo(graph_, to));
    arrivals_[to].push_back({ir_.GetInsertBlock(), std::move(registers), Instructions()});
  }

  void Join(unsigned index) {
    if (IsReached()) Depart(index);
    count_ = 0;
    const std::vector<Arrival> arrivals = std::move(arrivals_.extract(index).mapped());
    const auto arms = llvm::map_to_vector<4>(arrivals, [](auto& each) { return each.block; });
    ir_.SetInsertPoint(arms.front());
    JoinArms(builder_, arms);
    state_.unburnt = MergeArms(
        builder_, arms, llvm::map_to_vector<4>(arrivals, std::mem_fn(&Arrival::instructions)));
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
  void PassBarrier(unsigned index, const Value& pc) {
    const Node& after = graph_.nodes[index];
    Registers registers = state_.ReadLive(CarriedTo(graph_, index));
    const bool has_every_item = loop_.IsEveryItem(state_.ReadMask(kExecRegister));
    WaveState before(builder_, loop_.Parked());
    for (const auto& [number, value] : registers.scalars) {
      before.WriteScalar(Value::U32(number), 0, value);
    }
    for (const auto& [number, value] : registers.vectors) {
      before.WriteVector(Value::U32(number), value, builder_.AllLanes());
    }
    ir_.CreateStore(builder_.Scalar(pc), before.Member(offsetof(Wave, pc)));
    ir_.CreateStore(ir_.getInt32(after.start().mode), before.Member(offsetof(Wave, mode)));
    loop_.Hoist(pc);
    merger_.Finish();
    CloseWave();
    loop_.hoister().ForgetVariables();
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
  const std::vector<Nodes> loops_;
  Lessons& lessons_;
  Builder builder_;
  llvm::IRBuilder<>& ir_;
  RegionState state_;
  WaveLoop loop_;
  FieldMerger merger_;
  Progressions progressions_;
  std::map<unsigned, std::vector<Arrival>> arrivals_;  // By the later nodes that they go to.
  std::list<ShortcutLoop> open_loops_;                 // The innermost last.
  unsigned count_ = 0;  // The instructions of this turn that the state's `unburnt` lacks.
};

}  // namespace

void LowerShortcut(const RegionGraph& graph, llvm::Function& function) {
  Lessons lessons;
  lessons.unlike.resize(graph.nodes.size());
  while (!ShortcutLowering(graph, function, lessons).Run()) function.deleteBody();
}

}  // namespace wavejit::jit
