#include "jit/region/shortcut.h"

#include "jit/lower/field_merger.h"
#include "jit/lower/lowering.h"
#include "jit/lower/progressions.h"
#include "jit/region/region_state.h"
#include "lib/machine/group_registers.h"

namespace wavejit::jit {
namespace {

using Node = RegionGraph::Node;

// An instruction's cost counts each chunk, but kernels of one length should fare alike on all
// hosts.
constexpr unsigned kMaxCostForEachChunk = 7'000;
// It is one function, and code generation is superlinear.
constexpr unsigned kMaxShortcutCost = 32'000;

// The scheduler reads the last registers after each turn, and shares some between waves.
bool SuitsShortcut(const RegionGraph::Instruction& instruction) {
  const Effects& effects = instruction.effects;
  return !instruction.is_called && effects.mode &&
         llvm::all_of(effects.scalar_writes, [](unsigned n) { return n <= kSccRegister; }) &&
         llvm::all_of(effects.scalar_reads, [](unsigned n) { return n < kFirstGroupRegister; });
}

class ShortcutLowering {
 public:
  ShortcutLowering(const RegionGraph& graph, llvm::Function& function)
      : graph_(graph),
        builder_(function.getContext(), graph.geometry),
        ir_(builder_.ir),
        state_(builder_, function),
        loop_(builder_, state_),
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
    for (const unsigned index : graph_.shortcut) {
      if (!LowerNode(graph_.nodes[index])) break;
    }
    merger_.Finish();
    return !loop_.late_steps.assumed || loop_.late_steps.used;
  }

 private:
  RegionState::Knowledge KnownAtStart() {
    RegionState::Knowledge known;
    known.vectors[0] = {progressions_.PackedIds(), /*in_memory=*/false};
    // Only a wave that leaves the loop stores registers.
    const WaveLoop::InPrologue in_prologue(loop_);
    for (unsigned number = 0; number < kFirstGroupRegister; ++number) {
      known.scalars[number] = {state_.ReadScalar(Value::U32(number), 0), /*in_memory=*/true};
    }
    known.scalars[kWaveIndexRegister].value = loop_.wave_index();
    for (unsigned i = 0; i < graph_.geometry.wave_size / 32; ++i) {
      known.scalars[kExecRegister + i].value = Value::U32(UINT32_MAX);
    }
    return known;
  }

  // Gives whether a wave can go on to the next node.
  bool LowerNode(const Node& node) {
    state_.NoteApproximations(node);
    Outcome outcome;
    for (auto [instruction, demand] : llvm::zip(node.instructions, DemandsOf(node))) {
      outcome = {};
      ++count_;
      if (!instruction.effects.has_effect) continue;
      const RegionState::Demand unstored = {demand.live};
      state_.BeginInstruction(instruction.effects, unstored);
      Placement placement = instruction.placement;
      placement.count = count_;
      outcome = LowerInstruction(builder_, state_, instruction.halves, placement);
      state_.EndInstruction();
    }
    for (const Exit& exit : outcome.exits) {
      llvm::BasicBlock* not_taken = nullptr;
      if (!exit.condition.Is(1)) {
        loop_.NoteBranch();
        llvm::BasicBlock* taken = builder_.NewBlock("taken");
        not_taken = builder_.NewBlock("not_taken");
        builder_.BranchUnlikely(builder_.Scalar(exit.condition), taken, not_taken);
        ir_.SetInsertPoint(taken);
      }
      if (exit.why == Stop::kEnd) {
        loop_.Close(std::exchange(count_, 0), graph_.nodes[graph_.root].start().mode);
      } else {
        const RegionGraph::Edge edge = state_.EdgeOf(node, exit);
        state_.StoreLive(edge ? graph_.nodes[*edge].live_in : Live::Everything());
      }
      state_.Leave(exit.why, exit.pc, Value::U32(count_));
      if (not_taken == nullptr) return false;
      ir_.SetInsertPoint(not_taken);
    }
    return true;
  }

  const RegionGraph& graph_;
  Builder builder_;
  llvm::IRBuilder<>& ir_;
  RegionState state_;
  WaveLoop loop_;
  FieldMerger merger_;
  Progressions progressions_;
  unsigned count_ = 0;
};

}  // namespace

std::vector<unsigned> FindShortcut(const RegionGraph& graph) {
  std::vector<unsigned> path;
  const unsigned limit = std::min(kMaxShortcutCost, kMaxCostForEachChunk * graph.geometry.chunks());
  unsigned cost = 0;
  for (RegionGraph::Edge at = graph.root; at && *at < graph.nodes.size();) {
    const Node& node = graph.nodes[*at];
    for (const RegionGraph::Instruction& instruction : node.instructions) {
      cost += instruction.effects.cost;
      if (cost > limit || !SuitsShortcut(instruction)) return {};
    }
    path.push_back(*at);
    const RegionGraph::Instruction& last = node.instructions.back();
    for (const Effects::Exit& exit : last.effects.exits) {
      if (exit.why == Stop::kEnd && exit.always) return path;
      const bool goes_forward = exit.why == Stop::kContinue && exit.pc &&
                                static_cast<int64_t>(*exit.pc - last.placement.pc) > 0;
      if (!goes_forward) return {};
    }
    at = node.next;
  }
  return {};
}

void LowerShortcut(const RegionGraph& graph, llvm::Function& function) {
  if (ShortcutLowering(graph, function).Run(/*allows_late_steps=*/true)) return;
  // That step is more likely a hash's multiplier, which would fail the prologue every time.
  function.deleteBody();
  ShortcutLowering(graph, function).Run(/*allows_late_steps=*/false);
}

}  // namespace wavejit::jit
