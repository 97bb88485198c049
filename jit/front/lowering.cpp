#include "jit/front/lowering.h"

#include "jit/front/branching.h"
#include "jit/front/matrix_product.h"
#include "jit/ir/operands.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {
namespace {

class Lowering {
 public:
  Lowering(RegisterState& state, const Placement& placement)
      : state_(state),
        ir_(state.ir),
        typed_(ir_),
        placement_(placement),
        guard_{state.Exec(), ir_.Bool(true), ir_.Bool(true)},
        in_arm_if_(ir_.Bool(true)) {}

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
  using Frame = std::vector<Typed>;
  using Node = ir::Node;
  using Op = pcode::Op;
  using Term = pcode::Node;

  // Where effects apply. An `if` on a run-time value lowers both arms, each under its condition.
  struct Guard {
    Node* exec;
    Node* wave;
    Node* lanes;
  };

  static bool IsSettled(const Node* value) { return value->IsConstant() || value->IsField(); }

  Node* Read(Input input) { return state_.Read(placement_, input); }
  Node* Mode() { return outcome_.mode != nullptr ? outcome_.mode : Read(Input::kMode); }
  Node* Lane() {
    return ir_.Lanes(ir::kU32, [](unsigned lane) { return lane; });
  }
  bool HasUsualMode() const { return !rounding_ && outcome_.mode == nullptr; }

  Node* ActiveLanes() {
    Node* lanes = ir_.And(guard_.exec, ir_.Ballot(guard_.lanes));
    return ir_.Select(guard_.wave, lanes, ir_.Constant(lanes->type, 0));
  }

  Node* InAnyLane(Node* condition) {
    if (!condition->varies) return condition;
    Node* mask = ir_.Ballot(condition);
    return ir_.Not(ir_.Equal(ir_.And(mask, ActiveLanes()), 0U));
  }

  // Whether an effect on the whole wave happens.
  Node* Reached() {
    return guard_.lanes->Is(1) ? guard_.wave : ir_.Not(ir_.Equal(ActiveLanes(), 0U));
  }

  // Takes the first active lane's, if the value varies.
  Node* ForWave(Node* value) {
    if (!value->varies) return value;
    Node* first = ir_.Low(ir_.Unary(ir::Op::kTrailingZeros, ActiveLanes()));
    Node* low = ir_.Permute(ir_.Low(value), first);
    return value->width() == 32 ? low : ir_.Pair(low, ir_.Permute(ir_.High(value), first));
  }

  Typed Field(const Term& term) {
    const pcode::BitRange bits = term.field();
    Node* shifted = ir_.ShiftRight(Read(static_cast<Input>(bits.low / 32)), bits.low % 32);
    return typed_.Resize({pcode::kU32, ir_.And(shifted, ir::LowBits(bits.width))}, term.type);
  }

  Typed Call(const Term& term) {
    Frame frame(term.callee->slots);
    for (size_t i = 0; i < term.operands.size(); ++i) frame[i] = Evaluate(term.operands[i]);
    const bool is_traced = term.callee->traced != nullptr && HasUsualMode();
    const Frame arguments =
        is_traced ? llvm::ArrayRef(frame).take_front(term.operands.size()).vec() : Frame();
    std::swap(frame, frame_);
    Typed result = Evaluate(term.callee->body);
    frame_ = std::move(frame);
    if (is_traced) state_.traces.Note(result, *term.callee, arguments, placement_.mode);
    return result;
  }

  // Evaluates each arm of an `if` by `in_arm`, and combines their values and their variables.
  Typed BothArms(const Term& term, llvm::function_ref<Typed(unsigned arm)> in_arm,
                 llvm::function_ref<Node*(Node*, Node*)> combine) {
    const Frame before = frame_;
    const Typed yes = in_arm(0);
    const Frame then_frame = std::exchange(frame_, before);
    const Typed no = in_arm(1);
    for (size_t i = 0; i < frame_.size(); ++i) {
      // A variable that an arm has declared is out of scope by now.
      const bool in_scope =
          frame_[i].type == before[i].type && then_frame[i].type == before[i].type;
      frame_[i] = in_scope ? TypedBuilder::Zip(then_frame[i], frame_[i], combine) : Typed();
    }
    return term.type == pcode::kVoid ? Typed() : TypedBuilder::Zip(yes, no, combine);
  }

  Typed UnderMasks(const Term& term, Node* condition) {
    Node*& narrowed = condition->varies ? guard_.lanes : guard_.wave;
    const auto in_arm = [&](unsigned arm) {
      const llvm::SaveAndRestore inside(
          narrowed, ir_.And(narrowed, arm == 0 ? condition : ir_.Not(condition)));
      return Evaluate(term.operands[1 + arm]);
    };
    return BothArms(term, in_arm,
                    [&](Node* yes, Node* no) { return ir_.Select(condition, yes, no); });
  }

  // If `rare` is given, it is false in the first arm, and the second is cold.
  Typed Branch(const Term& term, Node* condition, Node* rare = nullptr) {
    const std::array bodies = {ir_.function.NewBlock(), ir_.function.NewBlock()};
    bodies[1]->is_cold = rare != nullptr;
    const auto in_arm = [&](unsigned arm) {
      const llvm::SaveAndRestore inside(ir_.block, bodies[arm]);
      const llvm::SaveAndRestore cold(is_cold_, is_cold_ || bodies[arm]->is_cold);
      const llvm::SaveAndRestore within(
          in_arm_if_, ir_.And(in_arm_if_, arm == 0 ? condition : ir_.Not(condition)));
      const llvm::SaveAndRestore assumed(known_false_);
      if (arm == 0 && rare != nullptr) AssumeFalse(rare);
      return Evaluate(term.operands[1 + arm]);
    };
    // The results can only be made once both arms' values are known, so stand-ins go first.
    std::array<llvm::SmallVector<Node*>, 2> yields;
    std::deque<Node> stand_ins;
    Typed value = BothArms(term, in_arm, [&](Node* yes, Node* no) {
      yields[0].push_back(yes);
      yields[1].push_back(no);
      return &stand_ins.emplace_back(Node{ir::Op::kResult, yes->type, {}, stand_ins.size()});
    });
    for (const unsigned arm : {0, 1}) {
      const llvm::SaveAndRestore inside(ir_.block, bodies[arm]);
      ir_.End(ir::Op::kYield, yields[arm]);
    }
    Node* branch = ir_.Append(ir::Op::kIf, ir::kVoid, {condition}, 0, bodies);
    const auto resolve = [&](Typed& each) {
      const auto real = [&](Node* node, Node* /*null*/) {
        const bool stands_in = node->op == ir::Op::kResult && node->operands.empty();
        return stands_in ? ir_.Result(branch, node->immediate, node->type) : node;
      };
      each = TypedBuilder::Zip(each, Blank(each.type), real);
    };
    llvm::for_each(frame_, resolve);
    resolve(value);
    return value;
  }

  static Typed Blank(Type type) {
    return type.is_array() ? Typed::Array(std::vector(type.length, Typed{type.element()}))
                           : Typed{type};
  }

  void AssumeFalse(Node* condition) {
    if (!condition->varies) known_false_.push_back(condition);
    if (condition->op == ir::Op::kOr)
      llvm::for_each(condition->operands, [&](Node* each) { AssumeFalse(each); });
  }

  Typed IfInNoLane(const Term& term) {
    Node* condition = EvaluateNode(term.operands[0]->operands[0]);
    if (IsSettled(condition)) return Evaluate(term.operands[state_.Settle(condition) == 0 ? 1 : 2]);
    if (OnlyComputes(term)) {
      // The general arm is always right, and code that seldom runs should be short.
      if (is_rare_) return Evaluate(term.operands[2]);
      if (condition->varies) condition = ir_.And(condition, ir_.LaneBit(ActiveLanes()));
      return BothArms(
          term,
          [&](unsigned arm) {
            const llvm::SaveAndRestore rare(is_rare_, arm == 1);
            return Evaluate(term.operands[1 + arm]);
          },
          [&](Node* quick, Node* general) { return ir_.Rarely(condition, quick, general); });
    }
    Node* rare = InAnyLane(condition);
    if (rare->IsConstant()) return Evaluate(term.operands[rare->Is(0) ? 1 : 2]);
    if (!ChoosesAccess(term)) return UnderMasks(term, ir_.Not(rare));
    if (!state_.CallsRareAccesses()) return Branch(term, ir_.Not(rare), condition);
    Node* here = ir_.And(rare, in_arm_if_);
    outcome_.rare = outcome_.rare == nullptr ? here : ir_.Or(outcome_.rare, here);
    const llvm::SaveAndRestore usual(guard_.wave, ir_.And(guard_.wave, ir_.Not(rare)));
    const llvm::SaveAndRestore assumed(known_false_);
    AssumeFalse(condition);
    return Evaluate(term.operands[1]);
  }

  Typed If(const Term& term) {
    if (term.operands[0]->op == Op::kInNoLane) return IfInNoLane(term);
    Node* condition = EvaluateNode(term.operands[0]);
    if (IsSettled(condition)) return Evaluate(term.operands[state_.Settle(condition) != 0 ? 1 : 2]);
    const bool branches = !condition->varies && (IsWorthBranching(term) || ChoosesAccess(term));
    return branches ? Branch(term, condition) : UnderMasks(term, condition);
  }

  void Repeat(const Term& term) {
    Node* wanted = ForWave(EvaluateNode(term.operands[0]));
    Node* count = ir_.Select(Reached(), wanted, ir_.U32(0));
    ir::Block* body = ir_.Body([&] {
      const llvm::SaveAndRestore outer(frame_);
      frame_[term.value] = {pcode::kU32, ir_.Append(ir::Op::kParameter, ir::kU32, {})};
      Evaluate(term.operands[1]);
      return llvm::SmallVector<Node*>();
    });
    ir_.Append(ir::Op::kRepeat, ir::kVoid, {count}, 0, body);
  }

  Typed Select(const Term& term) {
    Node* condition = EvaluateNode(term.operands[0]);
    if (condition->IsConstant()) return Evaluate(term.operands[condition->Is(1) ? 1 : 2]);
    const Typed first = Evaluate(term.operands[1]);
    return TypedBuilder::Zip(first, Evaluate(term.operands[2]),
                             [&](Node* yes, Node* no) { return ir_.Select(condition, yes, no); });
  }

  unsigned SettleRounding(const Term* term) {
    const Node* mode = EvaluateNode(term);
    if (!IsSettled(mode)) StopHere(Stop::kUnsupported);
    return state_.Settle(mode) % 4;
  }

  Typed Arithmetic(const Term& term) {
    const bool rounds = term.type.is_float() && term.operands.size() > 1;
    const auto x = llvm::map_to_vector<3>(llvm::drop_end(term.operands, rounds ? 1 : 0),
                                          [&](const Term* each) { return Evaluate(each); });
    unsigned rounding = 0;
    if (rounds) rounding = rounding_ ? *rounding_ : SettleRounding(term.operands.back());
    return typed_.Apply(term.op, term.type, x, rounding);
  }

  Typed ReadRegisters(const Term& term) {
    Node* number = ForWave(EvaluateNode(term.operands[0]));
    TypedBuilder::Nodes dwords(term.type.width() / 32);
    for (unsigned i = 0; i < dwords.size(); ++i) {
      dwords[i] =
          term.op == Op::kSgpr ? state_.ReadScalar(number, i) : state_.ReadVector(number, i);
    }
    return typed_.FromDwords(term.type, dwords);
  }

  void SetRegisters(const Term& term) {
    Node* number = ForWave(EvaluateNode(term.operands[0]));
    const TypedBuilder::Nodes dwords = typed_.Dwords(Evaluate(term.operands[1]));
    if (term.op == Op::kSetVgpr) {
      state_.WriteVector(number, dwords, ActiveLanes());
      return;
    }
    Node* reached = Reached();
    for (unsigned i = 0; i < dwords.size(); ++i) {
      Node* dword = ForWave(dwords[i]);
      state_.WriteScalar(
          number, i,
          reached->Is(1) ? dword : ir_.Select(reached, dword, state_.ReadScalar(number, i)));
    }
  }

  llvm::SmallVector<Node*> AccessOperands(Node* address, Node* offset, Node* lanes, Access access) {
    Node* index = ir_.Add(ir_.And(state_.SiteNumber(placement_), kSitesPerDirection - 1),
                          SiteIndex(0, access));
    return {address,
            offset,
            lanes,
            ir_.Multiply(index, sizeof(Site)),
            Read(Input::kPc),
            Read(Input::kCount)};
  }

  ir::Transfer TransferOf(Type type, Space space) const {
    ir::Transfer transfer = {
        .bytes = static_cast<uint8_t>(type.width() / 8), .space = space, .is_special = has_polled_};
    // Rare accesses would be most of a pattern, and of its time to compile.
    if (is_cold_) transfer.method = ir::Transfer::kService;
    return transfer;
  }

  Typed Load(ir::Op op, Type type, Space space, llvm::ArrayRef<Node*> operands) {
    const ir::Transfer transfer = TransferOf(type, space);
    Node* load = ir_.Append(op, ir::kVoid, operands, transfer.Immediate());
    return typed_.FromDwords(type,
                             llvm::map_to_vector(llvm::seq(transfer.dwords()),
                                                 [&](unsigned i) { return ir_.Result(load, i); }));
  }

  Typed Reach(const Term& term) {
    const auto space = static_cast<Space>(term.operands[0]->value);
    Node* address = EvaluateNode(term.operands[1]);
    Node* offset = ForWave(EvaluateNode(term.operands[2]));
    llvm::SmallVector<Node*> operands = AccessOperands(
        address, offset, ActiveLanes(), term.op == Op::kLoad ? Access::kLoad : Access::kStore);
    if (term.op == Op::kLoad) return Load(ir::Op::kLoad, term.type, space, operands);
    const Typed x = Evaluate(term.operands[3]);
    const uint64_t transfer = TransferOf(x.type, space).Immediate();
    if (term.op == Op::kStore) {
      operands.append(typed_.Dwords(x));
      ir_.Append(ir::Op::kStore, ir::kVoid, operands, transfer);
      return {};
    }
    const Typed y = Evaluate(term.operands[4]);
    const auto bits_of = [&](const Typed& each) {
      return typed_.Reinterpret(each, Type::Unsigned(each.type.width())).node;
    };
    const auto as = [&](Type type, Node* bits) {
      return typed_.Reinterpret({Type::Unsigned(type.width()), bits}, type);
    };
    operands.append({bits_of(x), bits_of(y)});
    const Type bits = Type::Unsigned(x.type.width());
    ir::Block* update = ir_.Body([&] {
      for (const auto& [i, type] : llvm::enumerate(std::array{x.type, x.type, y.type})) {
        frame_[term.value + i] =
            as(type, ir_.Append(ir::Op::kParameter, Type::Unsigned(type.width()), {}, i));
      }
      return llvm::SmallVector<Node*>{bits_of(Evaluate(term.operands[5]))};
    });
    std::fill_n(&frame_[term.value], 3, Typed());
    return as(x.type, ir_.Result(ir_.Append(ir::Op::kAtomic, ir::kVoid, operands, transfer, update),
                                 0, bits));
  }

  Typed Permute(const Typed& value, Node* lane) {
    outcome_.crosses_lanes = true;
    if (value.type != pcode::kBool || !value.node->varies)
      return {value.type, ir_.Permute(value.node, lane)};
    return BitOf(ir_.Ballot(value.node), lane);
  }

  Typed BitOf(Node* mask, Node* lane) {
    return typed_.Resize({mask->type, ir_.ShiftRight(mask, lane)}, pcode::kBool);
  }

  Typed Matmul(const Term& term) {
    const auto arguments =
        llvm::map_to_vector(term.operands, [&](const Term* each) { return Evaluate(each); });
    const std::optional<Typed> sums = LowerMatrixProduct(ir_, arguments);
    if (!sums) StopHere(Stop::kUnsupported);
    return sums.value_or(typed_.Constant(term.type, 0));
  }

  Typed MatmulBy(const Term& term) {
    const auto arrays = llvm::map_to_vector(llvm::drop_end(term.operands, 2),
                                            [&](const Term* each) { return Evaluate(each); });
    const auto step = [&](llvm::ArrayRef<Typed> parameters) {
      const llvm::SaveAndRestore outer(frame_);
      llvm::copy(parameters, &frame_[term.value]);
      return Evaluate(term.operands.back());
    };
    const std::optional<Typed> sums =
        LowerSteppedProduct(ir_, arrays, term.operands[arrays.size()]->value, step);
    if (!sums) StopHere(Stop::kUnsupported);
    return sums.value_or(typed_.Constant(term.type, 0));
  }

  void StopHere(Stop why) {
    Node* reached = Reached();
    if (reached->Is(1) && in_arm_if_->Is(1)) {
      outcome_.faults = true;
      outcome_.unsupported |= why == Stop::kUnsupported;
    }
    ir_.Append(ir::Op::kFault, ir::kVoid, {reached, Read(Input::kPc), Read(Input::kCount)},
               static_cast<uint64_t>(why));
  }

  void AddExit(Stop why, Node* pc) { outcome_.exits.push_back({why, Reached(), pc}); }

  void Perform(const Term& term) {
    const auto operand = [&](size_t i) { return EvaluateNode(term.operands[i]); };
    switch (term.op) {
      case Op::kSetLocal: {
        Typed value = Evaluate(term.operands[0]);
        frame_[term.value] = std::move(value);
        break;
      }
      case Op::kSetElement: {
        Typed element = Evaluate(term.operands[1]);
        std::vector<Typed> elements = *frame_[term.value].elements;
        elements[term.operands[0]->value] = std::move(element);
        frame_[term.value] = Typed::Array(std::move(elements));
        break;
      }
      case Op::kSetSgpr:
      case Op::kSetVgpr:
        SetRegisters(term);
        break;
      case Op::kSetMode: {
        Node* mode = ForWave(operand(0));
        Node* reached = Reached();
        outcome_.mode = ir_.Select(reached, mode, Mode());
        ir_.Append(ir::Op::kSetMode, ir::kVoid, {outcome_.mode});
        break;
      }
      case Op::kPoll:
        has_polled_ = true;
        ir_.Append(ir::Op::kPoll, ir::kVoid, {});
        break;
      case Op::kWaitFor: {
        const auto kinds = static_cast<unsigned>(operand(0)->example);
        outcome_.waits.push_back({kinds, static_cast<unsigned>(operand(1)->example)});
        break;
      }
      case Op::kCountedBy:
        outcome_.counter = operand(0)->example;
        break;
      case Op::kMarkAtomic:
        outcome_.is_marked_atomic = true;
        break;
      case Op::kRepeat:
        Repeat(term);
        break;
      case Op::kJump:
        AddExit(Stop::kContinue, ForWave(operand(0)));
        break;
      case Op::kEndWave:
        AddExit(Stop::kEnd, Read(Input::kPc));
        break;
      case Op::kBarrierWait:
        AddExit(Stop::kBarrier, Read(Input::kNextPc));
        break;
      case Op::kYieldWave:
        AddExit(Stop::kYield, ForWave(operand(0)));
        break;
      default:
        StopHere(term.op == Op::kTrap ? Stop::kTrap : Stop::kUnsupported);
    }
  }

  Node* EvaluateNode(const Term* term) { return Evaluate(term).node; }

  Typed Evaluate(const Term* term) {
    Typed value = Compute(*term);
    if (value.type == pcode::kBool && llvm::is_contained(known_false_, value.node))
      value.node = ir_.Bool(false);
    return value;
  }

  Typed Compute(const Term& term) {
    const auto operand = [&](size_t i) { return Evaluate(term.operands[i]); };
    switch (term.op) {
      case Op::kConstant:
        return typed_.Constant(term.type, term.type.is_array() ? 0 : term.value);
      case Op::kField:
        return Field(term);
      case Op::kLocal:
        return frame_[term.value];
      case Op::kBlock: {
        Typed last;
        for (const Term* statement : term.operands) last = Evaluate(statement);
        return last;
      }
      case Op::kIf:
        return If(term);
      case Op::kCall:
        return Call(term);
      case Op::kArray: {
        std::vector<Typed> elements(term.operands.size());
        for (size_t i = 0; i < elements.size(); ++i) elements[i] = operand(i);
        return Typed::Array(std::move(elements));
      }
      case Op::kElement:
        return operand(0)[term.value];
      case Op::kReinterpret:
        return typed_.Reinterpret(operand(0), term.type);
      case Op::kWithRounding: {
        const llvm::SaveAndRestore<std::optional<unsigned>> inside(
            rounding_, SettleRounding(term.operands[0]));
        return operand(1);
      }
      case Op::kSource: {
        const Typed value = operand(0);
        return state_.traces.Source(value, state_.Settle(operand(1).node));
      }
      case Op::kIsMadeAs: {
        const auto evaluate = [&](const Term* leaf) { return Evaluate(leaf); };
        return {pcode::kBool,
                ir_.Bool(HasUsualMode() && state_.traces.IsMadeAs(operand(0), *term.operands[1],
                                                                  placement_.mode, evaluate))};
      }
      case Op::kSelect:
        return Select(term);
      case Op::kSgpr:
      case Op::kVgpr:
        return ReadRegisters(term);
      case Op::kLane:
        return {term.type, Lane()};
      case Op::kBallot: {
        Node* mask = ir_.Ballot(operand(0).node);
        return {term.type, ir_.And(mask, ActiveLanes())};
      }
      case Op::kIsOpaque:
        return {term.type, state_.CallsRareAccesses()
                               ? ir_.Apply(ir::Op::kOpaque, ir::kBool, {operand(0).node})
                               : ir_.Bool(false)};
      case Op::kInNoLane:
        return {term.type, ir_.Not(InAnyLane(operand(0).node))};
      case Op::kLaneBit: {
        Node* mask = operand(0).node;
        return mask->varies ? BitOf(mask, Lane()) : Typed{term.type, state_.LaneBit(mask)};
      }
      case Op::kPermute: {
        const Typed value = operand(0);
        return Permute(value, operand(1).node);
      }
      case Op::kAllLanes: {
        outcome_.crosses_lanes = true;
        const llvm::SaveAndRestore inside(guard_,
                                          Guard{ir_.AllLanes(), guard_.wave, ir_.Bool(true)});
        return operand(0);
      }
      case Op::kMatmul:
        return Matmul(term);
      case Op::kMatmulBy:
        return MatmulBy(term);
      case Op::kLoad:
      case Op::kStore:
      case Op::kAtomic:
        return Reach(term);
      case Op::kScalarLoad: {
        Node* address = ForWave(operand(0).node);
        Node* wanted = Reached();
        return Load(ir::Op::kScalarLoad, term.type, Space::kGlobal,
                    AccessOperands(address, ir_.U64(0), wanted, Access::kLoad));
      }
      case Op::kPc:
        return {term.type, Read(Input::kPc)};
      case Op::kNextPc:
        return {term.type, Read(Input::kNextPc)};
      case Op::kMode:
        return {term.type, Mode()};
      case Op::kClock:
        return {term.type, ir_.Append(ir::Op::kClock, ir::kU64, {})};
      default:
        if (term.type != pcode::kVoid) return Arithmetic(term);
        Perform(term);
        return {};
    }
  }

  RegisterState& state_;
  ir::Builder& ir_;
  TypedBuilder typed_;
  const Placement& placement_;
  Frame frame_;
  Guard guard_;
  Node* in_arm_if_;  // The conditions of the host branches round this code.
  llvm::SmallVector<Node*, 2> known_false_;
  std::optional<unsigned> rounding_;
  bool is_cold_ = false;
  bool is_rare_ = false;
  bool has_polled_ = false;
  Outcome outcome_;
};

}  // namespace

Outcome LowerInstruction(RegisterState& state, std::span<const pcode::Semantics* const> halves,
                         const Placement& placement) {
  return Lowering(state, placement).Run(halves);
}

}  // namespace wavejit::jit
