#include "jit/front/effects.h"

#include "jit/front/lowering.h"
#include "jit/front/mask_logic.h"
#include "jit/ir/operands.h"

namespace wavejit::jit {
namespace {

constexpr unsigned kMaxCopiedNodes = 400;

class Recorder : public RegisterState {
 public:
  Recorder(ir::Builder& builder, const RegisterFile& file, Effects& effects)
      : RegisterState(builder, file), effects_(effects) {}

  Node* Exec() override { return exec_ = RegisterState::Exec(); }

  Node* ReadScalar(Node* number, unsigned dword) override {
    if (!Note(effects_.scalar_reads, number, dword, true))
      return RegisterState::ReadScalar(number, dword);
    return ScalarAt(number->immediate + dword).after;
  }

  void WriteScalar(Node* number, unsigned dword, Node* value) override {
    if (Note(effects_.scalar_writes, number, dword, true))
      ScalarAt(number->immediate + dword).after = value;
    effects_.takes_pc |= value->op == ir::Op::kLow && (*value)[0]->op == ir::Op::kAddress;
    RegisterState::WriteScalar(number, dword, value);
  }

  Node* ReadVector(Node* number, unsigned dword) override {
    Node* value = RegisterState::ReadVector(number, dword);
    if (Note(effects_.vector_reads, number, dword, false))
      reads_.push_back({static_cast<unsigned>(number->immediate + dword), value});
    return value;
  }

  void WriteVector(Node* number, llvm::ArrayRef<Node*> dwords, Node* lanes) override {
    for (unsigned i = 0; i < dwords.size(); ++i) {
      if (Note(effects_.vector_writes, number, i, false))
        writes_.push_back({static_cast<unsigned>(number->immediate + i), dwords[i]});
      if (lanes == exec_ || lanes->IsAllOnes()) Note(effects_.overwritten, number, i, false);
    }
    RegisterState::WriteVector(number, dwords, lanes);
  }

  bool TestsForNoLane(const Node* condition) { return condition == ir.Equal(exec_, 0U); }

  void NoteHalves(const ir::Function& function) {
    if (!effects_.indexes_vectors) effects_.halves = FindHalves(function, reads_, writes_);
  }

  void FindMasks() {
    std::map<unsigned, MaskChange> masks;
    for (unsigned number = 0; number <= kExecRegister; number += file.wave_size / 32) {
      if (!scalars_.contains(number) && (file.wave_size == 32 || !scalars_.contains(number + 1)))
        continue;
      const Scalar low = ScalarAt(number);
      masks[number] = {low.before, low.after};
      if (file.wave_size == 32) continue;
      const Scalar high = ScalarAt(number + 1);
      masks[number] = {ir.Pair(low.before, high.before), ir.Pair(low.after, high.after)};
    }
    effects_.masks = FindMaskLogic(masks);
    const auto [before, after] = masks.at(kExecRegister);
    effects_.exec = effects_.indexes_scalars      ? Effects::kReplaces
                    : after == before             ? Effects::kKeeps
                    : ir::IsSubset(after, before) ? Effects::kNarrows
                    : ir::IsSubset(before, after) ? Effects::kWidens
                                                  : Effects::kReplaces;
  }

 private:
  struct Scalar {
    Node* before;
    Node* after;
  };

  Scalar& ScalarAt(unsigned number) {
    Scalar& scalar = scalars_[number];
    if (scalar.before == nullptr)
      scalar.before = scalar.after = RegisterState::ReadScalar(ir.U32(number), 0);
    return scalar;
  }

  // Gives whether the register is known.
  bool Note(Effects::Registers& registers, const Node* number, unsigned dword, bool is_scalar) {
    if (!number->IsConstant() ||
        number->immediate + dword >= (is_scalar ? kScalarRegisters : file.vectors)) {
      (is_scalar ? effects_.indexes_scalars : effects_.indexes_vectors) = true;
      return false;
    }
    if (!llvm::is_contained(registers, number->immediate + dword))
      registers.push_back(number->immediate + dword);
    return true;
  }

  Effects& effects_;
  Node* exec_ = nullptr;
  std::map<unsigned, Scalar> scalars_;
  std::vector<RegisterValue> reads_;
  std::vector<RegisterValue> writes_;
};

void ReadOffNodes(const ir::Function& function, Effects& effects) {
  using ir::Op;
  const std::vector<bool> live = ir::FindLive(function);
  unsigned count = 0;
  for (const ir::Node& node : function.nodes) {
    if (!live[node.id] || ir::IsTerminator(node.op)) continue;
    if (!node.IsFree()) ++count;
    const bool writes = node.op == Op::kStore || node.op == Op::kAtomic;
    effects.has_effect |= node.has_effect;
    effects.is_long |= node.op == Op::kMatmul || node.op == Op::kRepeat || count > kMaxCopiedNodes;
    effects.reaches_memory |= ir::HasTransfer(node.op);
    effects.stores |= writes;
    effects.swaps |=
        node.op == Op::kAtomic && node[ir::AccessOperand::kData] != node.operands.back();
    const bool is_global = ir::HasTransfer(node.op) && ir::Transfer::Of(node).space <= Space::kFlat;
    effects.polls |= node.op == Op::kPoll;
    effects.changes_global |= effects.polls || (writes && is_global);
    effects.reads_global |= is_global && node.op != Op::kStore;
  }
}

}  // namespace

Effects FindEffects(const RegisterFile& file, const Decoded& decoded, uint32_t mode,
                    bool with_halves) {
  ir::Function function(file.wave_size);
  ir::Builder builder(function);
  function.blocks = {builder.block = function.NewBlock()};
  Effects effects;
  Recorder recorder(builder, file, effects);
  Outcome outcome = LowerInstruction(recorder, decoded.halves,
                                     {decoded.words, 0, decoded.disassembly.size, mode});
  builder.End(ir::Op::kNext, {});
  ReadOffNodes(function, effects);
  if (with_halves) recorder.NoteHalves(function);
  recorder.FindMasks();
  for (const Exit& exit : outcome.exits) {
    effects.exits.push_back({exit.why, exit.condition->Is(1), ir::DistanceOf(exit.pc),
                             recorder.TestsForNoLane(exit.condition)});
  }
  effects.has_effect |= !outcome.exits.empty();
  effects.crosses_lanes = outcome.crosses_lanes;
  effects.unsupported = outcome.unsupported;
  effects.faults = outcome.faults;
  effects.waits = std::move(outcome.waits);
  effects.counter = outcome.counter;
  effects.is_marked_atomic = outcome.is_marked_atomic;
  if (outcome.mode == nullptr || outcome.mode->IsConstant())
    effects.mode = outcome.mode == nullptr ? mode : outcome.mode->immediate;
  return effects;
}

}  // namespace wavejit::jit
