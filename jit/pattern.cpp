#include "jit/pattern.h"

#include <algorithm>

#include "jit/compiler.h"
#include "jit/lower/lowering.h"

namespace wavejit::jit {
namespace {

// Notes the vector registers that fields name.
class PatternState : public WaveState {
 public:
  PatternState(Builder& builder, llvm::Value* wave, Pattern& pattern)
      : WaveState(builder, wave), pattern_(pattern) {}

  Value ReadVector(const Value& number, unsigned dword) override {
    Note(number, dword);
    return WaveState::ReadVector(number, dword);
  }

  void WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes) override {
    Note(number, dwords.size() - 1);
    WaveState::WriteVector(number, dwords, lanes);
  }

 private:
  void Note(const Value& number, unsigned dword) {
    if (number.kind > Value::kField) return;  // The specs bound an indexed access themselves.
    uint32_t& last = pattern_.last_vectors[pattern_.fields.StepOf(number)];
    last = std::max(last, dword);
  }

  Pattern& pattern_;
};

class PatternLowering {
 public:
  PatternLowering(llvm::Function& function, const Geometry& geometry, Pattern& pattern)
      : function_(function),
        pattern_(pattern),
        builder_(function.getContext(), geometry),
        ir_(builder_.ir),
        state_(builder_, function.getArg(0), pattern) {
    ir_.SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "entry", &function));
    builder_.RecordFields(pattern.fields, [this](const Value& field) {
      const bool wide = ContainerBits(field.type) == 64;
      llvm::Value* operand =
          Operand(field, wide ? Pattern::Operand::kQword : Pattern::Operand::kDword,
                  ir_.getIntNTy(wide ? 64 : 32));
      return ir_.CreateTrunc(operand, builder_.ContainerOf(field.type));
    });
  }

  void Run() {
    const Outcome outcome =
        LowerInstruction(builder_, state_, pattern_.example.halves, pattern_.example_placement);
    const bool knows_mode = !outcome.mode || outcome.mode->kind <= Value::kField;
    if (outcome.mode && knows_mode) pattern_.mode_step = pattern_.fields.StepOf(*outcome.mode);
    pattern_.has_effect = outcome.has_effect;
    pattern_.unsupported = outcome.unsupported;
    pattern_.ends_block = !outcome.exits.empty() || !knows_mode || outcome.unsupported;
    if (pattern_.ends_block) EndBlock(outcome.exits, knows_mode);
    pattern_.slot_bytes = llvm::alignTo(pattern_.slot_bytes, alignof(Slot));
    if (!pattern_.ends_block) GoTo(builder_.At(function_.getArg(1), pattern_.slot_bytes));
  }

 private:
  llvm::Value* Operand(const Value& value, Pattern::Operand::Kind kind, llvm::Type* type) {
    const uint32_t step = pattern_.fields.StepOf(value);
    auto found = std::ranges::find_if(pattern_.operands, [&](const Pattern::Operand& operand) {
      return operand.step == step && operand.kind == kind;
    });
    if (found == pattern_.operands.end()) {
      const uint32_t bytes = kind == Pattern::Operand::kDword ? 4 : 8;
      const auto offset = static_cast<uint32_t>(llvm::alignTo(pattern_.slot_bytes, bytes));
      found = pattern_.operands.insert(found, {step, kind, offset});
      pattern_.slot_bytes = offset + bytes;
    }
    return state_.LoadFixed(type, builder_.At(function_.getArg(1), found->offset));
  }

  Value Read(Input input, Type type) {
    return builder_.ReadInput(pattern_.example_placement, input, type);
  }

  void GoTo(llvm::Value* slot) {
    llvm::CallInst* call = ir_.CreateCall(
        function_.getFunctionType(), ir_.CreateLoad(ir_.getPtrTy(), slot), {state_.wave(), slot});
    call->setTailCallKind(llvm::CallInst::TCK_MustTail);
    ir_.CreateRet(call);
  }

  void Take(Stop why, const Value& pc, bool knows_mode) {
    const Value count = Read(Input::kCount, pcode::kU32);
    if (why != Stop::kContinue || pc.kind > Value::kField || !knows_mode) {
      state_.Leave(why, pc, count);
      return;
    }
    llvm::Value* fuel = state_.Burn(count);
    if (builder_.Settle(builder_.Apply(Op::kLessOrEqual, pc, Read(Input::kPc, pcode::kU64))) != 0) {
      state_.LeaveIfOutOfFuel(fuel, pc);
    }
    llvm::LoadInst* entry =
        ir_.CreateLoad(ir_.getPtrTy(), Operand(pc, Pattern::Operand::kLink, ir_.getPtrTy()));
    entry->setAtomic(llvm::AtomicOrdering::Acquire);
    GoTo(entry);
  }

  void EndBlock(const std::vector<Exit>& exits, bool knows_mode) {
    for (const Exit& exit : exits) {
      if (exit.condition.Is(1)) {
        Take(exit.why, exit.pc, knows_mode);
        return;
      }
      llvm::BasicBlock* taken = builder_.NewBlock("taken");
      llvm::BasicBlock* not_taken = builder_.NewBlock("not_taken");
      ir_.CreateCondBr(builder_.Scalar(exit.condition), taken, not_taken);
      ir_.SetInsertPoint(taken);
      Take(exit.why, exit.pc, knows_mode);
      ir_.SetInsertPoint(not_taken);
    }
    Take(Stop::kContinue, Read(Input::kNextPc, pcode::kU64), knows_mode);
  }

  llvm::Function& function_;
  Pattern& pattern_;
  Builder builder_;
  llvm::IRBuilder<>& ir_;
  PatternState state_;
};

}  // namespace

bool Pattern::KeepsTo(const DeclaredRegisters& registers,
                      const std::vector<uint64_t>& results) const {
  return std::ranges::all_of(last_vectors, [&](const auto& operand) {
    const auto [step, last] = operand;
    return registers.HasVector(results[step]) && registers.HasVector(results[step] + last);
  });
}

Pattern LowerPattern(llvm::Module& module, const std::string& name, const Geometry& geometry,
                     const Decoded& decoded, const Placement& placement) {
  Pattern pattern = {decoded, placement};
  PatternLowering(*NewSlotFunction(module, name), geometry, pattern).Run();
  return pattern;
}

}  // namespace wavejit::jit
