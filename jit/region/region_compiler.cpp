#include "jit/region/region_compiler.h"

#include <map>
#include <set>

#include "jit/compiler.h"
#include "jit/loop_passes.h"
#include "jit/lower/lowering.h"
#include "jit/region/chunk_loop.h"
#include "jit/region/chunk_schedule.h"
#include "jit/region/lone_loop.h"
#include "jit/region/region_state.h"
#include "jit/region/serial_loop.h"
#include "jit/region/shortcut.h"
#include "jit/region/shortcut_path.h"
#include "jit/region/straggler_loop.h"
#include "lib/machine/services.h"
#include "llvm/ADT/StringExtras.h"

namespace wavejit::jit {
namespace {

using Node = RegionGraph::Node;

void TuneScalarLoops(llvm::Function& function, const Compiler& compiler) {
  LoopPasses passes(function, compiler);
  passes.PromoteVariables();
  passes.JoinHalves();
}

}  // namespace

class RegionCompiler::FunctionLowering {
 public:
  FunctionLowering(RegionCompiler& owner, const Compiler& compiler, llvm::Function& function)
      : owner_(owner),
        compiler_(compiler),
        nodes_(owner.graph_.nodes),
        function_(function),
        builder_(function.getContext(), owner.graph_.geometry),
        ir_(builder_.ir),
        state_(builder_, function) {}

  void Run(const Function& function) {
    const unsigned first = function.first_node;
    unsigned end = first;
    next_call_ = function.first_call;
    bool reads_ahead = false;
    for (; end < nodes_.size() && nodes_[end].function == nodes_[first].function; ++end) {
      blocks_[end] = builder_.NewBlock("node");
      reads_ahead |= nodes_[end].ReadsAhead();
    }
    state_.PrepareReadAhead(reads_ahead);
    for (unsigned i = first; i < end; ++i) LowerOtherForms(i);
    for (const LoneLoop& loop : owner_.lone_loops_) {
      if (blocks_.contains(loop.first)) AddLoneLoop(loop);
    }
    llvm::BasicBlock* nowhere = builder_.NewBlock("nowhere");
    llvm::SwitchInst* entries =
        ir_.CreateSwitch(FromSlot(ir_.getInt32Ty(), offsetof(RegionSlot, entry)), nowhere);
    ir_.SetInsertPoint(nowhere);
    ir_.CreateUnreachable();
    for (unsigned i = first; i < end; ++i) {
      if (nodes_[i].is_entry) entries->addCase(ir_.getInt32(owner_.entry_of_node_[i]), EntryTo(i));
      LowerNode(i);
    }
    if (!lone_entries_.empty()) TuneScalarLoops(function_, compiler_);
  }

 private:
  // Where a wave goes from its serial loop's function.
  struct Serial {
    llvm::BasicBlock* declined;
    llvm::BasicBlock* finished;
  };

  llvm::Value* FromSlot(llvm::Type* type, size_t offset) {
    return ir_.CreateLoad(type, builder_.At(function_.getArg(1), offset));
  }

  llvm::CallInst* CallSlot(size_t index) {
    llvm::Value* table = FromSlot(ir_.getPtrTy(), offsetof(RegionSlot, table));
    llvm::Value* slot = ir_.CreateLoad(ir_.getPtrTy(), builder_.At(table, index * sizeof(void*)));
    return ir_.CreateCall(function_.getFunctionType(), ir_.CreateLoad(ir_.getPtrTy(), slot),
                          {state_.wave(), slot});
  }

  // A node of another function must be an entry.
  void GoTo(unsigned index) {
    if (blocks_.contains(index)) {
      ir_.CreateBr(blocks_[index]);
      return;
    }
    llvm::CallInst* call = CallSlot(owner_.entry_of_node_[index]);
    call->setTailCallKind(llvm::CallInst::TCK_MustTail);
    ir_.CreateRet(call);
  }

  // A wave that comes by a computed jump need not have the masks that the graph's paths give.
  llvm::BasicBlock* EntryTo(unsigned index) {
    const Node& node = nodes_[index];
    if (node.covers.empty()) return blocks_[index];
    llvm::BasicBlock* guard = builder_.NewBlock("guard");
    llvm::BasicBlock* failed = builder_.NewBlock("failed");
    ir_.SetInsertPoint(guard);
    state_.BeginNode(RegionState::Knowledge());
    Value covered = builder_.AllLanes();
    for (const RegionGraph::Cover& cover : node.covers) {
      Value lanes = Value::Known(builder_.MaskType(), 0);
      for (unsigned number = 0; number <= kExecRegister; ++number) {
        if (cover[number]) lanes = builder_.Apply(Op::kOr, lanes, state_.ReadMask(number));
      }
      covered = builder_.Apply(Op::kAnd, covered, lanes);
    }
    const Value misses = builder_.Apply(Op::kNotEqual, covered, builder_.AllLanes());
    builder_.BranchUnlikely(builder_.Scalar(misses), failed, blocks_[index]);
    ir_.SetInsertPoint(failed);
    state_.Leave(Stop::kRefused, state_.Locate(Value::Known(pcode::kU64, node.start().pc)),
                 Value::U32(0));
    return guard;
  }

  // The pattern counts itself, and reports its own faults.
  void CallPattern(const Effects& effects, unsigned count) {
    state_.HandOver(effects);
    llvm::Value* stop = CallSlot(owner_.plan_.entries.size() + next_call_++);
    llvm::BasicBlock* faulted = builder_.NewBlock("faulted");
    llvm::BasicBlock* returned = builder_.NewBlock("returned");
    builder_.BranchUnlikely(ir_.CreateIsNotNull(stop), faulted, returned);
    ir_.SetInsertPoint(faulted);
    state_.Burn(Value::U32(count));
    ir_.CreateRet(stop);
    ir_.SetInsertPoint(returned);
  }

  // A loop may get one of two forms that run a lane at a time.
  void LowerOtherForms(unsigned index) {
    llvm::Module& module = *function_.getParent();
    const auto name = [&](const char* form) {
      return (function_.getName() + form + llvm::Twine(index)).str();
    };
    if (llvm::Function* serial =
            LowerSerialLoop(compiler_, module, owner_.graph_, index, name(".serial."))) {
      serial_forms_[index] = serial;
      return;
    }
    std::optional<LoopChain> chain = FindLoopChain(owner_.graph_, index);
    if (!chain || (!blocks_.contains(chain->after) && !nodes_[chain->after].is_entry)) return;
    if (auto form =
            LowerStragglerLoop(compiler_, module, owner_.graph_, *chain, name(".stragglers."))) {
      owner_.graph_.nodes[index].has_leaps = form->leaps;
      straggler_forms_.emplace(index, *std::move(form));
      reached_from_memory_.insert({index, chain->after});
    }
  }

  // A serial form is quicker still, as it checks its bounds once.
  void AddLoneLoop(const LoneLoop& loop) {
    if (llvm::any_of(serial_forms_.keys(), [&](unsigned index) { return loop.Has(index); })) return;
    lone_entries_.merge(LowerLoneLoop(builder_, state_, owner_.graph_, loop, [&](unsigned index) {
      reached_from_memory_.insert(index);
      GoTo(index);
    }));
  }

  // Code then goes where other lanes are active.
  void OfferLoneLoop(llvm::BasicBlock* entry) {
    llvm::BasicBlock* as_wave = builder_.NewBlock("as_wave");
    const Value is_alone = builder_.Apply(Op::kEqual, state_.ReadMask(kExecRegister), 1);
    ir_.CreateCondBr(builder_.Scalar(is_alone), entry, as_wave);
    ir_.SetInsertPoint(as_wave);
  }

  void LowerNode(unsigned index) {
    const Node& node = nodes_[index];
    ir_.SetInsertPoint(blocks_[index]);
    auto inherited = inherited_.extract(index);
    state_.BeginNode(inherited ? std::move(inherited.mapped()) : RegionState::Knowledge());
    if (lone_entries_.contains(index)) OfferLoneLoop(lone_entries_.at(index));
    state_.NoteApproximations(node);
    if (straggler_forms_.contains(index)) OfferStragglerLoop(straggler_forms_.at(index));
    const std::optional<Serial> serial = OfferSerialLoop(index);
    const Outcome outcome = LowerInstructions(node);
    const auto count =
        llvm::count_if(node.instructions, [](auto& each) { return !each.is_called; });
    LeaveNode(index, outcome, state_.Burn(Value::U32(count)), serial);
  }

  // Gives the last one's outcome.
  Outcome LowerInstructions(const Node& node) {
    const auto [instructions, runs] = ScheduleChunks(node.instructions, builder_.geometry);
    const std::vector<RegionState::Demand> demands = DemandsOf(instructions, node.live_out);
    Outcome outcome;
    for (size_t i = 0; i < instructions.size(); i += std::max(runs[i], 1U)) {
      const RegionGraph::Instruction& instruction = instructions[i];
      outcome = {};
      if (runs[i] != 0) {
        LowerChunkLoop(builder_, state_, llvm::ArrayRef(instructions).slice(i, runs[i]),
                       demands[i + runs[i] - 1].live);
        continue;
      }
      if (instruction.releases) builder_.OrderStores();
      if (!instruction.effects.has_effect) continue;
      state_.BeginInstruction(instruction.effects, demands[i]);
      if (instruction.is_called) {
        CallPattern(instruction.effects, instruction.placement.count);
      } else {
        outcome = LowerInstruction(builder_, state_, instruction.halves, instruction.placement);
      }
      state_.EndInstruction();
    }
    return outcome;
  }

  // Code then goes where the wave is still in the loop.
  void OfferStragglerLoop(const StragglerForm& form) {
    llvm::BasicBlock* few = builder_.NewBlock("few_lanes");
    llvm::BasicBlock* as_wave = builder_.NewBlock("as_wave");
    const Value lanes = builder_.CountOrReverse(Op::kPopcount, state_.ReadMask(kExecRegister));
    const Value others = builder_.Apply(Op::kSubtract, lanes, 1);
    builder_.BranchUnlikely(builder_.Scalar(builder_.Apply(Op::kLess, others, form.most_lanes)),
                            few, as_wave);
    ir_.SetInsertPoint(few);
    llvm::Type* pointer = ir_.getPtrTy();
    llvm::Value* finished =
        ir_.CreateCall(llvm::FunctionType::get(ir_.getInt1Ty(), {pointer, pointer, pointer}, false),
                       state_.Service(offsetof(Services, run_stragglers)),
                       {state_.wave(), builder_.ConstantCopy(form.facts), form.function});
    if (form.facts.logged_accesses != 0) state_.ForgetReadAhead();
    llvm::BasicBlock* left_loop = builder_.NewBlock("left_loop");
    ir_.CreateCondBr(finished, left_loop, as_wave);
    ir_.SetInsertPoint(left_loop);
    GoTo(form.after);
    ir_.SetInsertPoint(as_wave);
  }

  // Code then goes where the function has declined.
  std::optional<Serial> OfferSerialLoop(unsigned index) {
    llvm::Function* function = serial_forms_.lookup(index);
    if (function == nullptr) return std::nullopt;
    const Serial serial = {builder_.NewBlock("declined"), builder_.NewBlock("finished")};
    llvm::BasicBlock* out_of_fuel = builder_.NewBlock("out_of_fuel");
    llvm::Value* end = ir_.CreateCall(function, {state_.wave(), function_.getArg(1)});
    for (const auto& each : nodes_[index].instructions) state_.NoteChangesOf(each.effects);
    llvm::SwitchInst* ends = ir_.CreateSwitch(end, serial.declined);
    ends->addCase(ir_.getInt8(static_cast<uint8_t>(SerialEnd::kFinished)), serial.finished);
    ends->addCase(ir_.getInt8(static_cast<uint8_t>(SerialEnd::kOutOfFuel)), out_of_fuel);
    ir_.SetInsertPoint(out_of_fuel);
    const Value head = Value::Known(pcode::kU64, nodes_[index].start().pc);
    state_.Leave(Stop::kOutOfFuel, state_.Locate(head), Value::U32(0));
    ir_.SetInsertPoint(serial.declined);
    return serial;
  }

  void LeaveNode(unsigned index, const Outcome& outcome, llvm::Value* fuel,
                 const std::optional<Serial>& serial) {
    const Node& node = nodes_[index];
    const RegionGraph::Instruction& last = node.instructions.back();
    RegionState::Knowledge known = state_.EndNode();
    const auto go = [&](Stop why, const Value& pc, const RegionGraph::Edge& edge) {
      if (why != Stop::kContinue || !edge) {
        state_.Leave(why, pc, Value::U32(0));
        return;
      }
      const Node& target = nodes_[*edge];
      if (node.GoesBackTo(target)) state_.LeaveIfOutOfFuel(fuel, pc);
      if (target.predecessors == 1 && !target.is_entry && !reached_from_memory_.contains(*edge)) {
        inherited_[*edge] = known;
      }
      if (serial && *edge == index) {
        ir_.CreateBr(serial->declined);
      } else {
        GoTo(*edge);
      }
    };
    for (const Exit& exit : outcome.exits) {
      const RegionGraph::Edge edge = state_.EdgeOf(node, exit);
      if (exit.condition.Is(1)) {
        go(exit.why, exit.pc, edge);
        return;
      }
      llvm::BasicBlock* taken = builder_.NewBlock("taken");
      llvm::BasicBlock* not_taken = builder_.NewBlock("not_taken");
      ir_.CreateCondBr(builder_.Scalar(exit.condition), taken, not_taken);
      ir_.SetInsertPoint(taken);
      go(exit.why, exit.pc, edge);
      ir_.SetInsertPoint(not_taken);
    }
    if (serial) {
      ir_.CreateBr(serial->finished);
      ir_.SetInsertPoint(serial->finished);
      known = RegionState::Knowledge();
    }
    go(Stop::kContinue, state_.Locate(Value::Known(pcode::kU64, last.placement.next_pc)),
       node.next);
  }

  RegionCompiler& owner_;
  const Compiler& compiler_;
  const std::vector<Node>& nodes_;
  llvm::Function& function_;
  Builder builder_;
  llvm::IRBuilder<>& ir_;
  RegionState state_;
  unsigned next_call_ = 0;
  std::map<unsigned, llvm::BasicBlock*> blocks_;
  std::map<unsigned, RegionState::Knowledge> inherited_;
  llvm::DenseMap<unsigned, llvm::Function*> serial_forms_;
  std::map<unsigned, StragglerForm> straggler_forms_;
  std::map<unsigned, llvm::BasicBlock*> lone_entries_;
  std::set<unsigned> reached_from_memory_;  // By a wave that comes from another form of a loop.
};

RegionCompiler::RegionCompiler(RegionGraph graph, std::string name)
    : graph_(std::move(graph)), name_(std::move(name)), lone_loops_(FindLoneLoops(graph_)) {
  std::vector<unsigned> loop_ends;  // Of the loops round the node.
  for (const auto& [index, node] : llvm::enumerate(graph_.nodes)) {
    if (node.function == functions_.size()) functions_.emplace_back(index, plan_.calls.size());
    std::erase_if(loop_ends, [&](unsigned end) { return end < index; });
    if (node.last_of_loop) loop_ends.push_back(*node.last_of_loop);
    unsigned& depth = functions_.back().loop_depth;
    depth = std::max<unsigned>(depth, loop_ends.size());
    entry_of_node_.push_back(plan_.entries.size());
    if (node.is_entry) plan_.entries.push_back({node.start().pc, node.start().mode, node.function});
    for (const RegionGraph::Instruction& instruction : node.instructions) {
      const Placement& at = instruction.placement;
      if (instruction.is_called) plan_.calls.push_back({at.pc, at.mode, node.function});
      std::vector<RegionPlan::Range>& ranges = plan_.ranges;
      if (ranges.empty() || ranges.back().pc + ranges.back().bytes != at.pc)
        ranges.push_back({at.pc, 0});
      ranges.back().bytes += at.next_pc - at.pc;
      const auto* bytes = reinterpret_cast<const char*>(at.words.data());
      plan_.code.insert(plan_.code.end(), bytes, bytes + (at.next_pc - at.pc));
    }
  }
  if (graph_.nodes.empty()) return;
  plan_.functions = graph_.functions;
  if (!graph_.shortcut.empty()) plan_.live_in.shortcut_needs = NeedsOfShortcut(graph_);
  plan_.root = entry_of_node_[graph_.root];
  const Live& live = graph_.nodes[graph_.root].live_in;
  LiveIn& lists = plan_.live_in;
  for (unsigned number = 0; number < kExecRegister; ++number) {
    if (!live.scalars[number]) continue;
    if (number >= LiveIn::kFirst) lists.scalars.push_back(number);
    if (!graph_.named.scalars[number]) lists.unnamed_scalars.push_back(number);
  }
  for (unsigned number = 1; number < graph_.geometry.vector_registers; ++number) {
    if (!live.active[number] && !live.inactive[number]) continue;
    lists.vectors.push_back(number);
    if (!graph_.named.active[number]) lists.unnamed_vectors.push_back(number);
  }
}

absl::StatusOr<std::string> RegionCompiler::Compile(unsigned piece, Compiler& compiler) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<llvm::Module> module = compiler.NewModule(context);
  // LLVM gives some names a meaning, and the kernel's may be any text.
  const std::string name =
      "kernel." + llvm::join(llvm::split(llvm::StringRef(name_).split('\0').first, '\n'), " ") +
      "." + std::to_string(piece);
  llvm::Function& function = *NewSlotFunction(*module, name);
  if (piece < graph_.functions) {
    FunctionLowering(*this, compiler, function).Run(functions_[piece]);
  } else {
    LowerShortcut(graph_, function);
    if (IsTooLongForShortcut(graph_.geometry, function.getInstructionCount())) return "";
    if (!llvm::all_of(LoopsInShortcut(graph_), std::mem_fn(&llvm::ArrayRef<unsigned>::empty))) {
      TuneScalarLoops(function, compiler);
    }
  }
  return compiler.Compile(*module);
}

}  // namespace wavejit::jit
