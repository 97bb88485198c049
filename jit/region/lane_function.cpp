#include "jit/region/lane_function.h"

#include "jit/lower/host_span.h"
#include "jit/lower/lowering.h"
#include "jit/region/lane_state.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace wavejit::jit {
namespace {

namespace match = llvm::PatternMatch;
using Node = RegionGraph::Node;

// A mask that goes round the loop and takes lanes out of EXEC.
std::optional<unsigned> FindFinishedMask(const Node& node) {
  for (const RegionGraph::Instruction& instruction : llvm::reverse(node.instructions)) {
    if (instruction.effects.exec != Effects::kNarrows) continue;
    for (const unsigned number : instruction.effects.scalar_reads) {
      if (number < kExecRegister && node.live_in.scalars[number] &&
          node.Writes(&Effects::scalar_writes, number)) {
        return number;
      }
    }
  }
  return std::nullopt;
}

class LaneLowering {
 public:
  LaneLowering(Builder& builder, const Node& node, LaneFunction& lane)
      : builder_(builder), ir_(builder.ir), node_(node), lane_(lane), state_(builder, lane) {}

  bool Run(const Live& afterwards) {
    Outcome outcome;
    for (const RegionGraph::Instruction& instruction : node_.instructions) {
      state_.set_site(instruction.effects.site.value_or(0));
      outcome = LowerInstruction(builder_, state_, instruction.halves, instruction.placement);
    }
    const std::optional<Value> repeats = Repeats(outcome.exits.at(0).condition);
    if (!repeats || !KeepResults(afterwards) || !state_.is_faithful()) return false;
    std::vector staying = {state_.path()};
    state_.CloseLoop(staying);
    llvm::BasicBlock* after = builder_.NewBlock("after_trips");
    ir_.CreateCondBr(builder_.Scalar(*repeats), state_.head(), after);
    ir_.SetInsertPoint(after);
    ir_.CreateRet(ir_.getTrue());
    return true;
  }

 private:
  // Whether the lane makes another trip.
  std::optional<Value> Repeats(const Value& branches) {
    const Value exec = state_.ReadMask(kExecRegister);
    const Value stays = state_.LaneBit(exec);
    if (!state_.IdleBit(exec).Is(0)) return std::nullopt;
    lane_.diverges = !stays.Is(1);
    if (lane_.finished_mask && !CollectsFinished(state_.ReadMask(*lane_.finished_mask), stays)) {
      return std::nullopt;
    }
    if (!lane_.diverges) return branches;
    const auto any_stays = match::m_SpecificICmp(
        llvm::CmpInst::ICMP_NE, match::m_Specific(builder_.Scalar(exec)), match::m_Zero());
    return match::match(builder_.Scalar(branches), any_stays) ? std::optional(stays) : std::nullopt;
  }

  // Whether a lane's bit is set as it leaves, and then stays so.
  bool CollectsFinished(const Value& mask, const Value& stays) {
    const auto is_set = match::m_Specific(builder_.Scalar(state_.LaneBit(mask)));
    return match::match(builder_.Scalar(stays), match::m_Not(is_set)) &&
           state_.IdleBit(mask) == state_.IdleBit(state_.FinishedAtStart());
  }

  bool IsMask(unsigned number) const {
    const unsigned dwords = builder_.geometry.wave_size / 32;
    return number - kExecRegister < dwords ||
           (lane_.finished_mask && number - *lane_.finished_mask < dwords);
  }

  void Keep(LaneFunction::Register written, bool only_resumes) {
    // After the loop, LLVM would assume that it had run to its end. Fuel may cut it short.
    llvm::CallInst* keep = state_.CallStandIn("keep", ir_.getVoidTy(), state_.Read(written));
    lane_.results.push_back({written, only_resumes, keep});
  }

  bool KeepResults(const Live& afterwards) {
    const Live& live = node_.live_out;
    for (unsigned number = 0; number < kScalarRegisters; ++number) {
      if (live.scalars[number] && !IsMask(number) &&
          node_.Writes(&Effects::scalar_writes, number)) {
        Keep({false, number}, !afterwards.scalars[number]);
      }
    }
    for (unsigned number = 0; number < builder_.geometry.vector_registers; ++number) {
      if ((live.active[number] || live.inactive[number]) &&
          node_.Writes(&Effects::vector_writes, number)) {
        Keep({true, number}, !afterwards.active[number] && !afterwards.inactive[number]);
      }
    }
    return lane_.results.size() <= SerialLoop::kMaxResults;
  }

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  const Node& node_;
  LaneFunction& lane_;
  LaneState state_;
};

}  // namespace

bool LaneFunction::DependsOnWave() const {
  return llvm::any_of(llvm::drop_begin(function->args(), kExec),
                      [](const llvm::Argument& each) { return !each.use_empty(); });
}

bool LaneFunction::DependsOnWave(llvm::Value* value) const {
  llvm::SetVector<llvm::Value*> sources;
  sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (auto* user = llvm::dyn_cast<llvm::Instruction>(sources[i]))
      sources.insert_range(user->operand_values());
  }
  return llvm::any_of(llvm::drop_begin(function->args(), kExec),
                      [&](llvm::Argument& each) { return sources.contains(&each); });
}

std::array<llvm::Value*, 2> TranslateAlone(Builder& builder, WaveState& state,
                                           const LaneFunction::Translation& translation,
                                           bool backed) {
  llvm::IRBuilder<>& ir = builder.ir;
  const SerialLoop::Reach& reach = translation.reach;
  const llvm::IRBuilderBase::InsertPoint here = ir.saveIP();
  ir.SetInsertPoint(translation.call->getFunction()->getEntryBlock().getTerminator());
  const HostSpan span = reach.in_lds
                            ? SpanOfLds(builder, state)
                            : SpanOfSite(builder, SiteAt(builder, state, Value::U32(reach.site)));
  llvm::Value* starts = (backed ? span.Backed() : span).CountStarts(ir, ir.getInt64(reach.bytes));
  ir.restoreIP(here);
  llvm::Value* offset = ir.CreateZExt(translation.call->getArgOperand(0), ir.getInt64Ty());
  if (!reach.in_lds) offset = ir.CreateSub(offset, span.address);
  return {ir.CreatePtrAdd(span.host, offset), ir.CreateICmpULT(offset, starts)};
}

llvm::Function* DeclareLaneFunction(llvm::Module& module, Builder& builder) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Type* mask = builder.ContainerOf(builder.MaskType());
  auto* type = llvm::FunctionType::get(
      ir.getInt1Ty(),
      {ir.getPtrTy(), ir.getPtrTy(), ir.getInt64Ty(), ir.getInt1Ty(), mask, mask, ir.getInt64Ty()},
      false);
  return llvm::Function::Create(type, llvm::GlobalValue::PrivateLinkage, "", module);
}

void LeaveIf(llvm::IRBuilder<>& ir, llvm::Value* condition, llvm::Instruction* before) {
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(condition, before, true);
  ir.SetInsertPoint(end);
  ir.SetInsertPoint(ir.CreateRet(ir.getFalse()));
  end->eraseFromParent();
}

std::optional<LaneFunction> LowerForOneLane(llvm::Module& module, const RegionGraph& graph,
                                            const Node& node) {
  Builder builder(module.getContext(), graph.geometry);
  builder.defers_floats = true;
  LaneFunction lane = {.function = DeclareLaneFunction(module, builder),
                       .finished_mask = FindFinishedMask(node)};
  const Live afterwards = node.next ? graph.nodes[*node.next].live_in : Live::Everything();
  if (LaneLowering(builder, node, lane).Run(afterwards)) return lane;
  lane.function->eraseFromParent();
  return std::nullopt;
}

}  // namespace wavejit::jit
