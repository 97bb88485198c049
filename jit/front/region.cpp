#include "jit/front/region.h"

#include "jit/front/lowering.h"
#include "jit/front/region_registers.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

// For each wave, as if a thread ran a few hundred.
constexpr double kFrequencyOfLaunch = 1.0 / 256;

class RegionLowering {
 public:
  RegionLowering(FlowGraph& graph, const RegionEntry& entry, LoweredRegion& lowered)
      : graph_(graph),
        entry_(entry),
        calls_(lowered.calls),
        ir_(lowered.function),
        registers_(ir_, graph),
        targets_(graph.nodes.size()) {}

  // Gives false if it has found a jump that may stray, which changes what is live.
  bool Run() {
    for (Target& target : targets_) target.block = ir_.function.NewBlock();
    Open(ir_.function.NewBlock(), 1);
    if (entry_.kernel) StartKernel(*entry_.kernel);
    GoTo(0, nullptr);
    for (const auto& [node, target] : llvm::zip(graph_.nodes, targets_)) {
      if (!target.paths.empty()) LowerNode(node, target);
    }
    return !found_stray_;
  }

 private:
  using Node = ir::Node;
  using Op = ir::Op;

  struct Target {
    ir::Block* block;
    std::vector<RegionRegisters::Incoming> paths;
    std::optional<std::vector<RegionRegisters::Carried>> carried;  // Once it has been lowered.
  };

  void Open(ir::Block* block, double frequency) {
    block->frequency = frequency;
    ir_.function.blocks.push_back(ir_.block = block);
  }

  void Continue(Op op, llvm::ArrayRef<Node*> operands, double frequency, uint64_t immediate = 0) {
    ir::Block* next = ir_.function.NewBlock();
    ir_.End(op, operands, next, immediate);
    Open(next, frequency);
  }

  void StartKernel(const KernelStart& start) {
    ir_.function.is_kernel = true;
    ir_.block->frequency = kFrequencyOfLaunch;
    Continue(Op::kJump, {}, 1.0 / llvm::divideCeil(start.items(), graph_.file.wave_size));
    Continue(Op::kJump, {}, 1);
    registers_.Start(MakeFirstValues(ir_, start));
  }

  void LowerNode(FlowGraph::Node& node, Target& target) {
    Open(target.block, node.frequency);
    target.block->pc = node.start().pc;
    target.carried = registers_.Join(target.paths, node);
    target.paths = {};

    std::vector<Live> after(node.instructions.size());
    Live live = node.live_out;
    for (size_t i = after.size(); i-- > 0;) {
      live.UndoExecChange(node.instructions[i].effects->exec);
      after[i] = live;
      live.UndoAccesses(node.instructions[i]);
    }
    Outcome outcome;
    llvm::SmallVector<uint8_t> noted;
    for (const auto& [instruction, live_after] : llvm::zip(node.instructions, after)) {
      for (const uint8_t place : instruction.approximations) {
        if (llvm::is_contained(noted, place)) continue;
        ir_.Append(Op::kApproximate, ir::kVoid, {}, noted.emplace_back(place));
      }
      outcome = LowerOne(instruction, live_after);
    }
    ir_.Append(Op::kBurn, ir::kVoid, {ir_.U32(node.instructions.size())});
    LeaveNode(node, outcome.exits);
  }

  Outcome LowerOne(const RegionInstruction& instruction, const Live& after) {
    if (instruction.releases) ir_.Append(Op::kRelease, ir::kVoid, {});
    if (!instruction.effects->has_effect) return {};
    registers_.BeginInstruction(instruction, after);
    Outcome outcome;
    if (!instruction.is_called)
      outcome = LowerInstruction(registers_, instruction.halves, instruction.placement);
    if (instruction.is_called || outcome.rare != nullptr) {
      registers_.CallPattern(calls_.size(), outcome.rare);
      calls_.push_back(instruction.placement);
    }
    registers_.EndInstruction();
    return outcome;
  }

  // Ends the block, and then lowers `taken` on a path of its own. Code goes on where the condition
  // is false.
  void Fork(Node* condition, double taken_frequency, double other_frequency,
            llvm::function_ref<void()> taken) {
    registers_.ReadMask(kExecRegister);
    const std::array arms = {ir_.function.NewBlock(), ir_.function.NewBlock()};
    ir_.End(Op::kBranch, {condition}, arms);
    RegionRegisters::Path other = registers_.path;
    Open(arms[0], taken_frequency);
    registers_.Assume(condition);
    taken();
    registers_.path = std::move(other);
    Open(arms[1], other_frequency);
    registers_.Assume(ir_.Not(condition));
  }

  double FrequencyOf(const FlowGraph::Edge& edge) const {
    return std::min(ir_.block->frequency,
                    edge ? graph_.nodes[*edge].frequency : ir_.block->frequency / 2);
  }

  void LeaveNode(FlowGraph::Node& node, const std::vector<Exit>& exits) {
    const Placement& last = node.instructions.back().placement;
    for (const Exit& exit : exits) {
      // Known registers may have removed some of the exits that the graph has.
      const auto listed = llvm::find_if(node.last().exits, [&](const Effects::Exit& each) {
        return each.why == exit.why &&
               (!each.distance || last.pc + *each.distance == ir::DistanceOf(exit.pc));
      });
      const FlowGraph::Edge edge = node.exits[listed - node.last().exits.begin()];
      // Dropping an edge of an irreducible loop could leave a block with only later predecessors.
      if (exit.condition->Is(1) && (graph_.is_reducible || listed->always)) {
        Take(node, exit.why, exit.pc, edge);
        return;
      }
      Fork(exit.condition, FrequencyOf(edge), FrequencyOf(node.next),
           [&] { Take(node, exit.why, exit.pc, edge); });
    }
    if (!graph_.is_reducible && exits.empty() && !node.exits.empty()) KeepUntakenEdge(node);
    Node* next_pc = registers_.Read(last, Input::kNextPc);
    if (node.last().faults) {
      ir_.End(Op::kLeave, {next_pc, ir_.U32(0)}, {},
              static_cast<uint64_t>(Stop::kTrap));  // Not reached.
    } else {
      Take(node, Stop::kContinue, next_pc, node.next);
    }
  }

  void KeepUntakenEdge(const FlowGraph::Node& node) {
    const FlowGraph::Edge edge = node.exits.front();
    if (edge) Fork(ir_.Bool(false), 0, ir_.block->frequency, [&] { GoTo(*edge, PcOf(*edge)); });
  }

  Node* PcOf(unsigned index) { return registers_.Read(graph_.nodes[index].start(), Input::kPc); }

  void Take(FlowGraph::Node& node, Stop why, Node* pc, const FlowGraph::Edge& edge) {
    const auto leave = [&] {
      if (why != Stop::kEnd || entry_.is_observed) registers_.StoreAll();
      ir_.End(Op::kLeave, {pc, ir_.U32(0)}, {}, static_cast<uint64_t>(why));
    };
    if (!edge) {
      leave();
      return;
    }
    if (ir::DistanceOf(pc) != graph_.nodes[*edge].start().pc) {
      found_stray_ |= !std::exchange(node.may_stray, true);
      Fork(ir_.Not(ir_.Equal(pc, PcOf(*edge))), 0, ir_.block->frequency, leave);
    }
    if (why != Stop::kContinue)
      Continue(Op::kSuspend, {pc}, ir_.block->frequency, static_cast<uint64_t>(why));
    GoTo(*edge, PcOf(*edge));
  }

  void GoTo(unsigned index, Node* pc) {
    Target& target = targets_[index];
    if (target.carried) {
      registers_.Carry(*target.carried);
      ir_.End(Op::kLoop, {pc}, target.block);
    } else {
      target.paths.emplace_back(ir_.block, std::move(registers_.path));
      ir_.End(Op::kJump, {}, target.block);
    }
  }

  FlowGraph& graph_;
  const RegionEntry& entry_;
  std::vector<Placement>& calls_;
  ir::Builder ir_;
  RegionRegisters registers_;
  std::vector<Target> targets_;

  bool found_stray_ = false;
};

}  // namespace

LoweredRegion LowerRegion(FlowGraph& graph, const RegionEntry& entry) {
  for (;;) {
    graph.Analyze(entry.kernel && entry.kernel->IsFull(graph.file.wave_size), entry.is_observed);
    LoweredRegion lowered = {ir::Function(graph.file.wave_size)};
    if (RegionLowering(graph, entry, lowered).Run()) return lowered;
  }
}

}  // namespace wavejit::jit
