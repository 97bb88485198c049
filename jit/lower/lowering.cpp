#include "jit/lower/lowering.h"

#include <utility>

#include "jit/lower/branch.h"
#include "jit/lower/floats.h"
#include "jit/lower/matrix.h"
#include "jit/lower/memory.h"
#include "jit/lower/wave_loop.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {
namespace {

using pcode::Node;
using Frame = std::vector<Value>;

class Lowering {
 public:
  Lowering(Builder& builder, WaveState& state, const Placement& placement)
      : builder_(builder), state_(state), placement_(placement) {
    guard_.exec = state.ReadMask(kExecRegister);
  }

  Outcome Run(std::span<const pcode::Semantics* const> halves) {
    std::vector<Frame> frames;
    for (const pcode::Semantics* half : halves) {
      frame_ = Frame(half->slots);
      Evaluate(half->fetch);
      Evaluate(half->body);
      frames.push_back(std::move(frame_));
    }
    for (size_t i = 0; i < halves.size(); ++i) {
      frame_ = std::move(frames[i]);
      Evaluate(halves[i]->store);
    }
    return std::move(outcome_);
  }

 private:
  // Where effects apply. An `if` on a run-time value emits both arms, each under its condition.
  struct Guard {
    Value exec;
    Value wave = Value::Bool(true);
    Value lanes = Value::Bool(true);
  };

  Value Read(Input input, Type type) { return builder_.ReadInput(placement_, input, type); }
  Value Pc() { return state_.Locate(Read(Input::kPc, pcode::kU64)); }
  Value NextPc() { return state_.Locate(Read(Input::kNextPc, pcode::kU64)); }
  Value Count() { return Read(Input::kCount, pcode::kU32); }
  Value Mode() { return outcome_.mode ? *outcome_.mode : Read(Input::kMode, pcode::kU32); }

  MemoryLowering Memory() {
    outcome_.has_effect = true;
    return {builder_, state_, Read(Input::kPc, pcode::kU64), Count()};
  }

  Value ActiveLanes() {
    const Value lanes = builder_.Apply(Op::kAnd, guard_.exec, builder_.Ballot(guard_.lanes));
    return builder_.Select(guard_.wave, lanes, builder_.Zero(lanes.type));
  }

  // Whether an effect on the whole wave happens.
  Value Reached() {
    if (guard_.lanes.Is(1)) return guard_.wave;
    state_.NeedWave();
    return builder_.Apply(Op::kNotEqual, ActiveLanes(), 0);
  }

  // Takes the first active lane's, if the value varies.
  Value ForWave(const Value& value) {
    if (value.kind != Value::kVarying) return value;
    state_.NeedWave();
    const Value first = builder_.CountOrReverse(Op::kTrailingZeros, ActiveLanes());
    std::vector<Value> dwords = builder_.Dwords(value);
    for (Value& dword : dwords)
      dword = builder_.Permute(dword, builder_.Resize(first, pcode::kU32));
    return builder_.FromDwords(value.type, std::move(dwords));
  }

  Value Field(const Node& node) {
    const pcode::BitRange bits = node.field();
    const Value word = Read(static_cast<Input>(bits.low / 32), pcode::kU32);
    const Value shifted = builder_.Apply(Op::kShiftRight, word, bits.low % 32);
    return builder_.Resize(builder_.Apply(Op::kAnd, shifted, LowBits(bits.width)), node.type);
  }

  bool HasUsualMode() const { return !rounding_ && !outcome_.mode; }

  Value Call(const Node& node) {
    Frame frame(node.callee->slots);
    for (size_t i = 0; i < node.operands.size(); ++i) frame[i] = Evaluate(node.operands[i]);
    const bool is_traced = node.callee->traced != nullptr && HasUsualMode();
    const Frame arguments =
        is_traced ? llvm::ArrayRef(frame).take_front(node.operands.size()).vec() : Frame();
    std::swap(frame, frame_);
    Value result = Evaluate(node.callee->body);
    frame_ = std::move(frame);
    if (is_traced) builder_.traces.Note(result, *node.callee, arguments, placement_.mode);
    return result;
  }

  Value OneArm(const Node& node, const Value& condition) {
    const llvm::SaveAndRestore inside(in_arm_, true);
    Frame then_frame = frame_;
    Branch branch(builder_, condition, /*likely=*/node.operands[0]->op == Op::kInNoLane);
    const Value yes = Evaluate(node.operands[1]);
    std::swap(then_frame, frame_);
    branch.Otherwise();
    const Value no = Evaluate(node.operands[2]);
    branch.Join();
    for (size_t i = 0; i < frame_.size(); ++i) {
      const bool in_scope = frame_[i].type == then_frame[i].type;
      frame_[i] = in_scope ? branch.Merge(then_frame[i], frame_[i]) : Value();
    }
    return node.type == pcode::kVoid ? Value() : branch.Merge(yes, no);
  }

  Value If(const Node& node) {
    const Value condition = Evaluate(node.operands[0]);
    if (condition.kind <= Value::kField) {
      return Evaluate(node.operands[builder_.Settle(condition) != 0 ? 1 : 2]);
    }
    if (condition.kind == Value::kUniform && IsWorthBranching(node)) return OneArm(node, condition);
    if (condition.kind == Value::kUniform && ChoosesAccess(node)) {
      state_.NeedWave();
      // A shortcut tests its accesses beforehand, so it needs them outside branches.
      if (builder_.loop == nullptr) return OneArm(node, condition);
    }
    Value& narrowed = condition.kind == Value::kVarying ? guard_.lanes : guard_.wave;
    const Value outer = narrowed;
    Frame then_frame = frame_;
    narrowed = builder_.Apply(Op::kAnd, outer, condition);
    const Value yes = Evaluate(node.operands[1]);
    std::swap(then_frame, frame_);
    narrowed = builder_.Apply(Op::kAnd, outer, builder_.Not(condition));
    const Value no = Evaluate(node.operands[2]);
    narrowed = outer;
    for (size_t i = 0; i < frame_.size(); ++i) {
      // A variable that only one arm has is out of scope by now.
      if (frame_[i].type != then_frame[i].type) continue;
      frame_[i] = builder_.Select(condition, then_frame[i], frame_[i]);
    }
    return node.type == pcode::kVoid ? Value() : builder_.Select(condition, yes, no);
  }

  void Repeat(const Node& node) {
    llvm::IRBuilder<>& ir = builder_.ir;
    state_.NeedWave();
    const Value wanted = ForWave(Evaluate(node.operands[0]));
    llvm::Value* count = builder_.Scalar(builder_.Select(Reached(), wanted, Value::U32(0)));
    if (builder_.loop != nullptr) builder_.loop->NoteWrite();  // A later round may follow one.
    llvm::BasicBlock* before = ir.GetInsertBlock();
    llvm::BasicBlock* body = builder_.NewBlock("repeat");
    llvm::BasicBlock* done = builder_.NewBlock("repeated");
    ir.CreateCondBr(ir.CreateIsNull(count), done, body);
    ir.SetInsertPoint(body);
    llvm::PHINode* counter = ir.CreatePHI(ir.getInt32Ty(), 2);
    counter->addIncoming(ir.getInt32(0), before);
    const Frame outer = frame_;
    frame_[node.value] = builder_.Uniform(pcode::kU32, counter);
    Evaluate(node.operands[1]);
    frame_ = outer;
    llvm::Value* next = ir.CreateAdd(counter, ir.getInt32(1));
    counter->addIncoming(next, ir.GetInsertBlock());
    ir.CreateCondBr(ir.CreateICmpEQ(next, count), done, body);
    ir.SetInsertPoint(done);
  }

  Value Select(const Node& node) {
    const Value condition = Evaluate(node.operands[0]);
    if (condition.kind == Value::kKnown) return Evaluate(node.operands[condition.Is(1) ? 1 : 2]);
    const Value yes = Evaluate(node.operands[1]);
    return builder_.Select(condition, yes, Evaluate(node.operands[2]));
  }

  Rounding SettleRounding(const Node* node) {
    const Value mode = Evaluate(node);
    if (mode.kind > Value::kField) StopHere(Stop::kUnsupported);
    return static_cast<Rounding>(builder_.Settle(mode) % 4);
  }

  Value Arithmetic(const Node& node) {
    const Op op = node.op;
    const Type from = node.operands[0]->type;
    const bool rounds = node.type.is_float() && node.operands.size() > 1;
    llvm::SmallVector<Value, 3> x;
    for (size_t i = 0; i < node.operands.size() - (rounds ? 1 : 0); ++i) {
      x.push_back(Evaluate(node.operands[i]));
    }
    Rounding rounding = Rounding::kNearestEven;
    if (rounds) rounding = rounding_ ? *rounding_ : SettleRounding(node.operands.back());
    if (op == Op::kConvert) {
      return from.is_float() || node.type.is_float()
                 ? ConvertFloat(builder_, x[0], node.type, rounding)
                 : builder_.Resize(x[0], node.type);
    }
    if (from.is_float()) return ApplyFloat(builder_, op, x, rounding);
    if (op == Op::kNegate) return builder_.Apply(Op::kSubtract, builder_.Zero(from), x[0]);
    return x.size() == 1 ? builder_.CountOrReverse(op, x[0]) : builder_.Apply(op, x[0], x[1]);
  }

  Value ReadVectors(Type type, const Value& number) {
    std::vector<Value> dwords(type.width() / 32);
    for (unsigned i = 0; i < dwords.size(); ++i) dwords[i] = state_.ReadVector(number, i);
    return builder_.FromDwords(type, std::move(dwords));
  }

  void SetRegisters(const Node& node) {
    const Value number = ForWave(Evaluate(node.operands[0]));
    const std::vector<Value> dwords = builder_.Dwords(Evaluate(node.operands[1]));
    outcome_.has_effect = true;
    if (node.op == Op::kSetVgpr) {
      state_.WriteVector(number, dwords, ActiveLanes());
      return;
    }
    const Value reached = Reached();
    for (unsigned i = 0; i < dwords.size(); ++i) {
      const Value dword = ForWave(dwords[i]);
      state_.WriteScalar(
          number, i,
          reached.Is(1) ? dword : builder_.Select(reached, dword, state_.ReadScalar(number, i)));
    }
  }

  Value Access(const Node& node) {
    LaneAddresses where = {static_cast<Space>(node.operands[0]->value), Evaluate(node.operands[1]),
                           ForWave(Evaluate(node.operands[2])), ActiveLanes()};
    // Its origin would let later accesses reuse what only this arm has measured.
    if (in_arm_ && where.address.kind == Value::kVarying) where.address.bits = 0;
    if (node.op == Op::kAtomic || where.space == Space::kScratch) state_.NeedWave();
    if (node.op == Op::kLoad) return Memory().Load(where, node.type);
    const Value x = Evaluate(node.operands[3]);
    if (node.op == Op::kStore) {
      Memory().Store(where, x);
      return {};
    }
    return Memory().Atomic(where, x, Evaluate(node.operands[4]),
                           [&](const Value& old, const Value& lane_x, const Value& lane_y) {
                             frame_[node.value] = old;
                             frame_[node.value + 1] = lane_x;
                             frame_[node.value + 2] = lane_y;
                             return Evaluate(node.operands[5]);
                           });
  }

  Value Matmul(const Node& node) {
    state_.NeedWave();
    const auto x = [&](size_t i) { return Evaluate(node.operands[i]); };
    const std::optional<Value> sums =
        LowerMatrixProduct(builder_, {x(0), x(1), x(2), x(3), x(4), x(5), x(6), x(7), x(8)});
    if (!sums) StopHere(Stop::kUnsupported);
    return sums.value_or(builder_.Zero(node.type));
  }

  void StopHere(Stop why) {
    state_.NeedWave();
    const Value reached = Reached();
    outcome_.has_effect = true;
    if (reached.Is(1) && !in_arm_) {
      outcome_.faults = true;
      outcome_.unsupported |= why == Stop::kUnsupported;
    }
    llvm::BasicBlock* stop = builder_.NewBlock("fault");
    llvm::BasicBlock* go_on = builder_.NewBlock("no_fault");
    builder_.BranchUnlikely(builder_.Scalar(reached), stop, go_on);
    builder_.ir.SetInsertPoint(stop);
    state_.Leave(why, Pc(), Count());
    builder_.ir.SetInsertPoint(go_on);
  }

  void AddExit(Stop why, Value pc) {
    outcome_.has_effect = true;
    outcome_.exits.push_back({why, Reached(), std::move(pc)});
  }

  void Perform(const Node& node) {
    llvm::IRBuilder<>& ir = builder_.ir;
    switch (node.op) {
      case Op::kSetLocal: {
        Value value = Evaluate(node.operands[0]);
        frame_[node.value] = std::move(value);
        break;
      }
      case Op::kSetElement: {
        Value element = Evaluate(node.operands[1]);
        std::vector<Value> elements = *frame_[node.value].elements;
        elements[node.operands[0]->value] = std::move(element);
        frame_[node.value] = Value::Array(std::move(elements));
        break;
      }
      case Op::kSetSgpr:
      case Op::kSetVgpr:
        SetRegisters(node);
        break;
      case Op::kSetMode:
        outcome_.has_effect = true;
        outcome_.mode = builder_.Select(Reached(), ForWave(Evaluate(node.operands[0])), Mode());
        ir.CreateStore(builder_.Scalar(*outcome_.mode), state_.Member(offsetof(Wave, mode)));
        break;
      case Op::kPoll:
        outcome_.has_effect = true;
        if (builder_.loop != nullptr) builder_.loop->NotePoll();
        state_.NoteGlobalChange();
        state_.NeedWave();
        ir.CreateStore(ir.getInt32(1), state_.Member(offsetof(Wave, polled)));
        ir.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
        break;
      case Op::kWaitFor: {
        const Value kinds = Evaluate(node.operands[0]);
        state_.WaitFor(kinds, Evaluate(node.operands[1]));
        break;
      }
      case Op::kCountedBy:
        state_.CountedBy(Evaluate(node.operands[0]));
        break;
      case Op::kRepeat:
        Repeat(node);
        break;
      case Op::kJump:
        AddExit(Stop::kContinue, ForWave(Evaluate(node.operands[0])));
        break;
      case Op::kEndWave:
        AddExit(Stop::kEnd, Pc());
        break;
      case Op::kBarrierWait:
        AddExit(Stop::kBarrier, NextPc());
        break;
      case Op::kYieldWave:
        AddExit(Stop::kYield, NextPc());
        break;
      default:
        StopHere(node.op == Op::kTrap ? Stop::kTrap : Stop::kUnsupported);
    }
  }

  Value Evaluate(const Node* pointer) {
    const Node& node = *pointer;
    const auto operand = [&](size_t i) { return Evaluate(node.operands[i]); };
    switch (node.op) {
      case Op::kConstant:
        return node.type.is_array() ? builder_.Zero(node.type)
                                    : Value::Known(node.type, node.value);
      case Op::kField:
        return Field(node);
      case Op::kLocal:
        return frame_[node.value];
      case Op::kBlock: {
        Value last;
        for (const Node* statement : node.operands) last = Evaluate(statement);
        return last;
      }
      case Op::kIf:
        return If(node);
      case Op::kCall:
        return Call(node);
      case Op::kArray: {
        std::vector<Value> elements(node.operands.size());
        for (size_t i = 0; i < elements.size(); ++i) elements[i] = operand(i);
        return Value::Array(std::move(elements));
      }
      case Op::kElement:
        return operand(0)[node.value];
      case Op::kReinterpret:
        return builder_.Reinterpret(operand(0), node.type);
      case Op::kWithRounding: {
        const std::optional<Rounding> outer =
            std::exchange(rounding_, SettleRounding(node.operands[0]));
        Value result = operand(1);
        rounding_ = outer;
        return result;
      }
      case Op::kSource: {
        const Value value = operand(0);
        return builder_.traces.Source(value, builder_.Settle(operand(1)));
      }
      case Op::kIsMadeAs:
        state_.NoteIdiom();
        return Value::Bool(HasUsualMode() && builder_.traces.IsMadeAs(
                                                 operand(0), *node.operands[1], placement_.mode,
                                                 [&](const Node* leaf) { return Evaluate(leaf); }));
      case Op::kSelect:
        return Select(node);
      case Op::kSgpr:
        return state_.ReadScalars(node.type, ForWave(operand(0)));
      case Op::kVgpr:
        return ReadVectors(node.type, ForWave(operand(0)));
      case Op::kLane:
        return state_.Lane();
      case Op::kBallot: {
        const Value condition = operand(0);
        return state_.Ballot(condition, ActiveLanes());
      }
      case Op::kInNoLane: {
        const Value condition = operand(0);
        return builder_.InNoLane(condition, ActiveLanes());
      }
      case Op::kLaneBit:
        return state_.LaneBit(operand(0));
      case Op::kPermute: {
        const Value value = operand(0);
        const Value lane = operand(1);
        state_.ReadLane(lane);
        return builder_.Permute(value, lane);
      }
      case Op::kAllLanes: {
        state_.CrossLanes();
        const Guard outer = std::exchange(guard_, {builder_.AllLanes(), guard_.wave});
        Value result = operand(0);
        guard_ = outer;
        return result;
      }
      case Op::kMatmul:
        return Matmul(node);
      case Op::kLoad:
      case Op::kStore:
      case Op::kAtomic:
        return Access(node);
      case Op::kScalarLoad:
        return Memory().ScalarLoad(ForWave(operand(0)), node.type, Reached());
      case Op::kPc:
        return Pc();
      case Op::kNextPc:
        return NextPc();
      case Op::kMode:
        return Mode();
      case Op::kClock:
        state_.NeedWave();
        return Memory().Clock();
      default:
        if (node.type != pcode::kVoid) return Arithmetic(node);
        Perform(node);
        return {};
    }
  }

  Builder& builder_;
  WaveState& state_;
  const Placement& placement_;
  Frame frame_;
  Guard guard_;
  std::optional<Rounding> rounding_;
  Outcome outcome_;
  bool in_arm_ = false;  // Of a host branch.
};

}  // namespace

Outcome LowerInstruction(Builder& builder, WaveState& state,
                         std::span<const pcode::Semantics* const> halves,
                         const Placement& placement) {
  return Lowering(builder, state, placement).Run(halves);
}

}  // namespace wavejit::jit
