#include "jit/front/pattern.h"

#include "jit/front/lowering.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

// Keeps fields unknown, and notes the vector registers that they name.
class PatternState : public RegisterState {
 public:
  PatternState(ir::Builder& builder, const RegisterFile& file, Pattern& pattern)
      : RegisterState(builder, file), pattern_(pattern) {}

  Node* ReadVector(Node* number, unsigned dword) override {
    Note(number, dword);
    return RegisterState::ReadVector(number, dword);
  }

  void WriteVector(Node* number, llvm::ArrayRef<Node*> dwords, Node* lanes) override {
    Note(number, dwords.size() - 1);
    RegisterState::WriteVector(number, dwords, lanes);
  }

  Node* Read(const Placement& placement, Input input) override {
    const bool is_pc = input == Input::kPc || input == Input::kNextPc;
    return ir.Make({.op = ir::Op::kInput,
                    .type = is_pc ? ir::kU64 : ir::kU32,
                    .immediate = static_cast<uint64_t>(input),
                    .example = ReadInput(placement, input)});
  }

  uint64_t Settle(const Node* value) override {
    if (value->IsField()) pattern_.fields.Require(value);
    return value->example;
  }

  Node* SiteNumber(const Placement& placement) override {
    return ir.ShiftRight(ir.Low(Read(placement, Input::kPc)), 2U);
  }

  bool CallsRareAccesses() const override { return false; }

 private:
  void Note(const Node* number, unsigned dword) {
    if (number->scope > ir::Scope::kField) return;  // The specs bound an indexed access themselves.
    uint32_t& last = pattern_.last_vectors[pattern_.fields.StepOf(number)];
    last = std::max(last, dword);
  }

  Pattern& pattern_;
};

class PatternLowering {
 public:
  PatternLowering(const RegisterFile& file, LoweredPattern& lowered)
      : lowered_(lowered),
        pattern_(lowered.pattern),
        ir_(lowered.function),
        state_(ir_, file, pattern_) {}

  void Run() {
    Open(ir_.function.NewBlock());
    const Outcome outcome =
        LowerInstruction(state_, pattern_.example.halves, pattern_.example_placement);
    knows_mode_ = outcome.mode == nullptr || outcome.mode->scope <= ir::Scope::kField;
    if (outcome.mode != nullptr && knows_mode_)
      pattern_.mode_step = pattern_.fields.StepOf(outcome.mode);
    pattern_.unsupported = outcome.unsupported;
    pattern_.ends_block = !outcome.exits.empty() || !knows_mode_ || outcome.unsupported;
    pattern_.has_effect =
        pattern_.ends_block ||
        llvm::any_of(ir_.block->nodes, [](const ir::Node* node) { return node->has_effect; });
    if (pattern_.ends_block) {
      EndBlock(outcome.exits);
    } else {
      ir_.End(ir::Op::kNext, {});
    }
    LayOutSlot();
  }

 private:
  void Open(ir::Block* block) { ir_.function.blocks.push_back(ir_.block = block); }

  ir::Node* Read(Input input) { return state_.Read(pattern_.example_placement, input); }

  void Take(Stop why, ir::Node* pc) {
    ir::Node* count = Read(Input::kCount);
    if (why != Stop::kContinue || !pc->IsField() || !knows_mode_) {
      ir_.End(ir::Op::kLeave, {pc, count}, {}, static_cast<uint64_t>(why));
    } else {
      ir_.End(ir::Op::kLink, {pc, count}, {}, state_.Settle(ir_.AtMost(pc, Read(Input::kPc))));
    }
  }

  void EndBlock(const std::vector<Exit>& exits) {
    for (const Exit& exit : exits) {
      if (exit.condition->Is(1)) {
        Take(exit.why, exit.pc);
        return;
      }
      const std::array arms = {ir_.function.NewBlock(), ir_.function.NewBlock()};
      ir_.End(ir::Op::kBranch, {exit.condition}, arms);
      Open(arms[0]);
      Take(exit.why, exit.pc);
      Open(arms[1]);
    }
    Take(Stop::kContinue, Read(Input::kNextPc));
  }

  void AddOperand(const ir::Node* key, const ir::Node* field, Pattern::Operand::Kind kind) {
    const uint32_t bytes = kind == Pattern::Operand::kDword ? 4 : 8;
    const auto offset = static_cast<uint32_t>(llvm::alignTo(pattern_.slot_bytes, bytes));
    if (!lowered_.offsets.try_emplace(key, offset).second) return;
    pattern_.operands.push_back({pattern_.fields.StepOf(field), kind, offset});
    pattern_.slot_bytes = offset + bytes;
  }

  void LayOutSlot() {
    const std::vector<bool> live = ir::FindLive(ir_.function);
    for (const ir::Node& node : ir_.function.nodes) {
      if (!live[node.id] || node.IsField()) continue;
      if (node.op == ir::Op::kLink) AddOperand(&node, node[0], Pattern::Operand::kLink);
      for (const ir::Node* operand : node.operands) {
        if (operand->IsField())
          AddOperand(operand, operand,
                     operand->width() == 64 ? Pattern::Operand::kQword : Pattern::Operand::kDword);
      }
    }
    pattern_.slot_bytes = llvm::alignTo(pattern_.slot_bytes, alignof(Slot));
  }

  LoweredPattern& lowered_;
  Pattern& pattern_;
  ir::Builder ir_;
  PatternState state_;
  bool knows_mode_ = true;
};

}  // namespace

bool Pattern::KeepsTo(const DeclaredRegisters& registers,
                      const std::vector<uint64_t>& results) const {
  return std::ranges::all_of(last_vectors, [&](const auto& operand) {
    const auto [step, last] = operand;
    return registers.HasVector(results[step]) && registers.HasVector(results[step] + last);
  });
}

LoweredPattern LowerPattern(const RegisterFile& file, const Decoded& decoded,
                            const Placement& placement) {
  LoweredPattern lowered = {{decoded, placement}, ir::Function(file.wave_size)};
  PatternLowering(file, lowered).Run();
  return lowered;
}

}  // namespace wavejit::jit
