#include "jit/region/lane_state.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace wavejit::jit {

using pcode::kBool;
using pcode::kU32;
using pcode::kU64;

LaneState::LaneState(Builder& builder, LaneFunction& lane)
    : WaveState(builder, lane.function->getArg(LaneFunction::kWave)), ir_(builder.ir), lane_(lane) {
  ir_.SetInsertPoint(llvm::BasicBlock::Create(ir_.getContext(), "entry", lane.function));
  const Value exec = Argument(builder.MaskType(), LaneFunction::kExec);
  WriteMask(kExecRegister, exec);
  if (lane.finished_mask) WriteMask(*lane.finished_mask, FinishedAtStart());
  path_.active_bits[exec.parts[0]] = Value::Bool(true);
  path_.active_bits[FinishedAtStart().parts[0]] = Value::Bool(false);
  path_.idle_bits[exec.parts[0]] = Value::Bool(false);
  head_ = builder.NewBlock("trip");
  ir_.CreateBr(head_);
  ir_.SetInsertPoint(head_);
}

LaneState::Path LaneState::path() const {
  Path path = path_;
  path.block = ir_.GetInsertBlock();
  return path;
}

void LaneState::Follow(const Path& path) {
  path_ = path;
  ir_.SetInsertPoint(path.block);
}

void LaneState::CloseLoop(std::vector<Path>& staying) {
  const Path here = path();
  // One variable's next value may need another variable.
  for (bool closed_any = true; std::exchange(closed_any, false);) {
    const auto close = [&](llvm::PHINode* variable, llvm::function_ref<Value()> next) {
      if (variable->getNumIncomingValues() > 1) return;
      for (Path& each : staying) {
        Follow(each);
        variable->addIncoming(builder_.Scalar(next()), each.block);
        each = path();
      }
      closed_any = true;
    };
    for (const auto& [name, variable] : variables_) close(variable, [&] { return Read(name); });
    for (const auto& [number, bits] : first_bits_) {
      close(bits.active, [&] { return LaneBit(ReadMask(number)); });
    }
  }
  Follow(here);
}

void LaneState::Blur(const Path& before) {
  const unsigned dwords = builder_.geometry.wave_size / 32;
  std::map<unsigned, std::vector<unsigned>> changed;  // By the mask that would hold them.
  for (const auto& [name, value] : path_.written) {
    const auto old = before.written.find(name);
    if (name.is_vector || (old != before.written.end() && old->second == value)) continue;
    changed[name.number - name.number % dwords].push_back(name.number);
  }
  const auto read_before = [&](unsigned first) {
    const llvm::SaveAndRestore as_it_was(path_.written, before.written);
    return ReadMask(first);
  };
  for (const auto& [first, numbers] : changed) {
    const std::array masks = {builder_.Scalar(ReadMask(first)),
                              builder_.Scalar(read_before(first))};
    const Value unknown = UnknownMask();
    for (Bits* bits : {&path_.active_bits, &path_.idle_bits}) {
      const Value bit = Bit(masks[0], *bits);
      if (bit == Bit(masks[1], *bits)) (*bits)[unknown.parts[0]] = bit;
    }
    const std::vector<Value> halves = builder_.Dwords(unknown);
    for (const unsigned number : numbers) path_.written[{false, number}] = halves[number - first];
  }
}

void LaneState::SetLaneBit(const Value& mask, bool bit) {
  path_.active_bits[builder_.Scalar(mask)] = Value::Bool(bit);
}

bool LaneState::KeepsIdleBits(unsigned number) {
  return IdleBit(ReadMask(number)) == FirstBitsOf(number).idle;
}

llvm::PHINode* LaneState::NewVariable(llvm::Value* first) {
  llvm::PHINode* variable = llvm::PHINode::Create(first->getType(), 2, "", head_->begin());
  variable->addIncoming(first, &lane_.function->getEntryBlock());
  return variable;
}

const LaneState::FirstBits& LaneState::FirstBitsOf(unsigned number) {
  const auto [entry, is_new] = first_bits_.try_emplace(number);
  if (!is_new) return entry->second;
  const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
  ir_.SetInsertPoint(lane_.function->getEntryBlock().getTerminator());
  const Value mask =
      builder_.Uniform(builder_.MaskType(),
                       ir_.CreateAlignedLoad(builder_.ContainerOf(builder_.MaskType()),
                                             ScalarAddress(Value::U32(number), 0), llvm::Align(4)));
  const Value bit = builder_.Resize(builder_.Apply(Op::kShiftRight, mask, Lane()), kBool);
  return entry->second = {NewVariable(builder_.Scalar(bit)), builder_.Resize(UnknownMask(), kBool)};
}

std::optional<unsigned> LaneState::RegisterOf(llvm::Value* mask) const {
  using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace)
  for (const auto& [name, variable] : variables_) {
    if (name.is_vector) break;
    const auto next = variables_.find({false, name.number + 1});
    const bool is_pair =
        next != variables_.end() && name.number % 2 == 0 &&
        llvm::PatternMatch::match(mask,
                                  m_Or(m_ZExt(m_Specific(variable)),
                                       m_Shl(m_ZExt(m_Specific(next->second)), m_SpecificInt(32))));
    if (mask == variable || is_pair) return name.number;
  }
  return std::nullopt;
}

Value LaneState::Argument(Type type, LaneFunction::Argument argument) {
  return builder_.Uniform(type, lane_.function->getArg(argument));
}

llvm::CallInst* LaneState::CallStandIn(const char* name, llvm::Type* result,
                                       const Value& argument) {
  llvm::Value* scalar = builder_.Scalar(argument);
  llvm::CallInst* call = ir_.CreateCall(
      lane_.function->getParent()->getOrInsertFunction(name, result, scalar->getType()), scalar);
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

Value LaneState::Read(LaneFunction::Register wanted) {
  if (const auto found = path_.written.find(wanted); found != path_.written.end())
    return found->second;
  llvm::PHINode*& variable = variables_[wanted];
  if (variable == nullptr) {
    const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
    ir_.SetInsertPoint(lane_.function->getEntryBlock().getTerminator());
    const Value number = Value::U32(wanted.number);
    llvm::Value* cell = wanted.is_vector
                            ? ir_.CreateGEP(ir_.getInt32Ty(), VectorAddress(number, 0),
                                            lane_.function->getArg(LaneFunction::kLane))
                            : ScalarAddress(number, 0);
    variable = NewVariable(ir_.CreateLoad(ir_.getInt32Ty(), cell));
  }
  return builder_.Uniform(kU32, variable);
}

Value LaneState::ReadScalar(const Value& number, unsigned dword) {
  return Read({false, static_cast<unsigned>(number.bits + dword)});
}

void LaneState::WriteScalar(const Value& number, unsigned dword, const Value& value) {
  path_.written[{false, static_cast<unsigned>(number.bits + dword)}] = value;
}

Value LaneState::ReadVector(const Value& number, unsigned dword) {
  return Read({true, static_cast<unsigned>(number.bits + dword)});
}

void LaneState::WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes) {
  const Value is_written = IsAmong(lanes);
  for (unsigned i = 0; i < dwords.size(); ++i) {
    const Value value = builder_.Select(is_written, dwords[i], ReadVector(number, i));
    path_.written[{true, static_cast<unsigned>(number.bits + i)}] = value;
  }
}

Value LaneState::IsAmong(const Value& lanes) {
  is_faithful_ &= IdleBit(lanes).Is(0);
  return LaneBit(lanes);
}

Value LaneState::UnknownMask() {
  llvm::Value* exec = lane_.function->getArg(LaneFunction::kExec);
  llvm::CallInst* mask =
      ir_.CreateCall(lane_.function->getParent()->getOrInsertFunction(
                         "ballot", exec->getType(), exec->getType(), ir_.getInt32Ty()),
                     {exec, ir_.getInt32(++unknown_masks_)});
  mask->setDoesNotAccessMemory();
  mask->setDoesNotThrow();
  mask->addFnAttr(llvm::Attribute::WillReturn);
  return builder_.Uniform(builder_.MaskType(), mask);
}

Value LaneState::Ballot(const Value& condition, const Value& lanes) {
  const Value bit = builder_.Apply(Op::kAnd, condition, IsAmong(lanes));
  Value mask = UnknownMask();
  path_.active_bits[mask.parts[0]] = bit;
  path_.idle_bits[mask.parts[0]] = Value::Bool(false);
  return mask;
}

Value LaneState::Bit(llvm::Value* mask, Bits& known) {
  if (const auto found = known.find(mask); found != known.end()) return found->second;
  const auto operand = [&](unsigned i) {
    return Bit(llvm::cast<llvm::User>(mask)->getOperand(i), known);
  };
  const Value whole = builder_.Uniform(builder_.MaskType(), mask);
  const auto* logic = llvm::dyn_cast<llvm::BinaryOperator>(mask);
  Value bit;
  if (whole.Is(0) || whole.IsAllOnes()) {
    bit = Value::Bool(whole.IsAllOnes());
  } else if (const std::optional<unsigned> number = RegisterOf(mask)) {
    const FirstBits& first = FirstBitsOf(*number);
    bit = &known == &path_.idle_bits ? first.idle : builder_.Uniform(kBool, first.active);
  } else if (auto* select = llvm::dyn_cast<llvm::SelectInst>(mask)) {
    const Value yes = operand(1);
    bit = builder_.Select(builder_.Uniform(kBool, select->getCondition()), yes, operand(2));
  } else if (logic != nullptr && logic->isBitwiseLogicOp()) {
    const Value left = operand(0);
    bit = builder_.Apply(BitwiseOp(*logic), left, operand(1));
  } else {
    bit = builder_.Resize(builder_.Apply(Op::kShiftRight, whole, Lane()), kBool);
  }
  return known[mask] = bit;
}

Value LaneState::Lane() { return builder_.Resize(Argument(kU64, LaneFunction::kLane), kU32); }

Value LaneState::Locate(const Value& pc) {
  return builder_.Apply(Op::kAdd, Argument(kU64, LaneFunction::kRegionBase), pc);
}

llvm::Value* LaneState::ReachAlone(const LaneAddresses& where, Access access, unsigned bytes) {
  const bool is_scalar = where.lanes.type == kBool;
  const Value takes_part = is_scalar ? where.lanes : IsAmong(where.lanes);
  if (takes_part.Is(0)) return builder_.StackBytes("unreached", sizeof(MemoryPort::line));
  is_faithful_ &= takes_part.Is(1);
  const Value address =
      builder_.Apply(Op::kAdd, where.address, builder_.Resize(where.offset, where.address.type));
  llvm::CallInst* call =
      CallStandIn(where.space == Space::kLds ? "lds" : "global", ir_.getPtrTy(), address);
  lane_.translations.push_back({call,
                                is_scalar,
                                {.site = static_cast<uint16_t>(SiteIndex(site_, access)),
                                 .bytes = bytes,
                                 .stores = access == Access::kStore,
                                 .in_lds = where.space == Space::kLds}});
  return call;
}

}  // namespace wavejit::jit
