#include "jit/region/effects.h"

#include "jit/compiler.h"
#include "jit/lower/lowering.h"
#include "llvm/IR/PatternMatch.h"

namespace wavejit::jit {
namespace {

namespace match = llvm::PatternMatch;

// Whether `mask` is `old` with bits only cleared (for `And`) or only set (for `Or`).
bool Follows(llvm::Value* mask, llvm::Value* old, llvm::Instruction::BinaryOps by) {
  const auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(mask);
  return mask == old ||
         (binary != nullptr && binary->getOpcode() == by &&
          (Follows(binary->getOperand(0), old, by) || Follows(binary->getOperand(1), old, by)));
}

class Recorder : public WaveState {
 public:
  Recorder(Builder& builder, llvm::Function& function, Effects& effects)
      : WaveState(builder, function.getArg(0)), effects_(effects) {
    const auto unknown = [&](Type type) {
      return builder.Uniform(type,
                             builder.ir.CreateLoad(builder.ContainerOf(type), function.getArg(1)));
    };
    base_ = unknown(pcode::kU64);
    exec_ = unknown(builder.MaskType());
    exec_dwords_ = builder.Dwords(exec_);
  }

  const Value& base() const { return base_; }
  Value Locate(const Value& pc) override { return builder_.Apply(Op::kAdd, base_, pc); }
  void CrossLanes() override { effects_.crosses_lanes = effects_.needs_wave = true; }
  void ReadLane(const Value& lane) override {
    const auto first = match::m_Intrinsic<llvm::Intrinsic::cttz>(match::m_Specific(exec_.parts[0]));
    if (lane.kind == Value::kUniform && match::match(lane.parts[0], match::m_TruncOrSelf(first))) {
      effects_.crosses_lanes = effects_.reads_first_lane = true;
    } else {
      CrossLanes();
    }
  }
  Value Lane() override {
    effects_.uses_lane = true;
    return WaveState::Lane();
  }
  Value LaneBit(const Value& mask) override {
    effects_.uses_lane = true;
    return WaveState::LaneBit(mask);
  }
  void NeedWave() override { effects_.needs_wave = true; }
  void NoteIdiom() override { effects_.ends_idiom = true; }
  void NoteStore(bool swaps) override {
    effects_.stores = true;
    effects_.swaps = swaps;
  }
  void NoteGlobalChange() override { effects_.changes_global = true; }
  Value SiteNumber(const Value& pc) override {
    effects_.site = 0;
    return WaveState::SiteNumber(pc);
  }
  void CountedBy(const Value& kind) override { effects_.counter = kind.bits; }
  void WaitFor(const Value& kinds, const Value& count) override {
    effects_.waits.push_back(
        {static_cast<unsigned>(kinds.bits), static_cast<unsigned>(count.bits)});
  }

  Value ReadScalar(const Value& number, unsigned dword) override {
    Note(effects_.scalar_reads, number, dword, kScalarRegisters);
    const Value* exec = ExecDword(number, dword);
    return exec != nullptr ? *exec : WaveState::ReadScalar(number, dword);
  }

  void WriteScalar(const Value& number, unsigned dword, const Value& value) override {
    Note(effects_.scalar_writes, number, dword, kScalarRegisters);
    if (Value* exec = ExecDword(number, dword)) *exec = value;
  }

  Value ReadVector(const Value& number, unsigned dword) override {
    Note(effects_.vector_reads, number, dword, builder_.geometry.vector_registers);
    return WaveState::ReadVector(number, dword);
  }

  void WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes) override {
    const unsigned limit = builder_.geometry.vector_registers;
    for (unsigned i = 0; i < dwords.size(); ++i) {
      Note(effects_.vector_writes, number, i, limit);
      if (lanes == exec_ || lanes.IsAllOnes()) Note(effects_.overwritten, number, i, limit);
    }
  }

  std::optional<bool> TestsForAnyLane(const Value& condition) {
    llvm::CmpPredicate test;
    const auto tests_exec = match::m_ICmp(test, match::m_Specific(exec_.parts[0]), match::m_Zero());
    if (!match::match(builder_.Scalar(condition), tests_exec) ||
        !llvm::ICmpInst::isEquality(test)) {
      return std::nullopt;
    }
    return test == llvm::CmpInst::ICMP_NE;
  }

  Effects::ExecChange ExecChange() {
    const Value now = builder_.FromDwords(exec_.type, exec_dwords_);
    if (effects_.indexed) return Effects::kReplaces;
    if (now == exec_) return Effects::kKeeps;
    llvm::Value* mask = builder_.Scalar(now);
    if (now.Is(0) || Follows(mask, exec_.parts[0], llvm::Instruction::And))
      return Effects::kNarrows;
    if (now.IsAllOnes() || Follows(mask, exec_.parts[0], llvm::Instruction::Or))
      return Effects::kWidens;
    return Effects::kReplaces;
  }

 private:
  void Note(Effects::Registers& registers, const Value& number, unsigned dword, unsigned limit) {
    if (number.kind == Value::kKnown && number.bits + dword < limit) {
      registers.push_back(number.bits + dword);
    } else {
      effects_.indexed = true;
    }
  }

  Value* ExecDword(const Value& number, unsigned dword) {
    const uint64_t index = number.bits + dword - kExecRegister;
    return number.kind == Value::kKnown && index < exec_dwords_.size() ? &exec_dwords_[index]
                                                                       : nullptr;
  }

  Effects& effects_;
  Value base_;
  Value exec_;
  std::vector<Value> exec_dwords_;
};

}  // namespace

std::optional<uint64_t> OffsetFrom(const Value& base, const Value& pc) {
  if (pc.kind != Value::kUniform) return std::nullopt;
  uint64_t offset = 0;
  const bool near = pc.parts == base.parts ||
                    match::match(pc.parts[0], match::m_Add(match::m_Specific(base.parts[0]),
                                                           match::m_ConstantInt(offset)));
  return near ? std::optional(offset) : std::nullopt;
}

Effects FindEffects(llvm::Module& scratch, const Geometry& geometry, const Decoded& decoded,
                    const Placement& placement) {
  llvm::Function* function = NewSlotFunction(scratch, "");
  Builder builder(scratch.getContext(), geometry);
  builder.ir.SetInsertPoint(llvm::BasicBlock::Create(scratch.getContext(), "", function));
  Effects effects;
  Recorder recorder(builder, *function, effects);
  const Outcome outcome = LowerInstruction(builder, recorder, decoded.halves, placement);
  effects.exec = recorder.ExecChange();
  effects.has_effect = outcome.has_effect;
  effects.unsupported = outcome.unsupported;
  effects.faults = outcome.faults;
  for (const Exit& exit : outcome.exits) {
    effects.exits.push_back({exit.why, exit.condition.Is(1), OffsetFrom(recorder.base(), exit.pc),
                             recorder.TestsForAnyLane(exit.condition)});
  }
  if (!outcome.mode) effects.mode = placement.mode;
  if (outcome.mode && outcome.mode->kind == Value::kKnown) effects.mode = outcome.mode->bits;
  effects.cost = outcome.has_effect ? function->getInstructionCount() : 0;
  effects.blocks = function->size();
  function->eraseFromParent();
  return effects;
}

}  // namespace wavejit::jit
