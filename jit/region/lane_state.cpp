#include "jit/region/lane_state.h"

#include "llvm/IR/Module.h"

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
  active_bits_[exec.parts[0]] = Value::Bool(true);
  active_bits_[FinishedAtStart().parts[0]] = Value::Bool(false);
  idle_bits_[exec.parts[0]] = Value::Bool(false);
  head_ = builder.NewBlock("trip");
  ir_.CreateBr(head_);
  ir_.SetInsertPoint(head_);
}

void LaneState::CloseLoop(const Value& repeats) {
  for (const auto& [name, variable] : variables_) {
    if (variable.at_start == nullptr) continue;
    variable.at_start->addIncoming(builder_.Scalar(variable.value), ir_.GetInsertBlock());
  }
  llvm::BasicBlock* after = builder_.NewBlock("after_trips");
  ir_.CreateCondBr(builder_.Scalar(repeats), head_, after);
  ir_.SetInsertPoint(after);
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
  const auto [entry, is_new] = variables_.try_emplace({wanted.is_vector, wanted.number});
  Variable& variable = entry->second;
  if (!is_new) return variable.value;
  const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
  llvm::BasicBlock& before = lane_.function->getEntryBlock();
  ir_.SetInsertPoint(before.getTerminator());
  const Value number = Value::U32(wanted.number);
  llvm::Value* cell = wanted.is_vector ? ir_.CreateGEP(ir_.getInt32Ty(), VectorAddress(number, 0),
                                                       lane_.function->getArg(LaneFunction::kLane))
                                       : ScalarAddress(number, 0);
  llvm::Value* first = ir_.CreateLoad(ir_.getInt32Ty(), cell);
  ir_.SetInsertPoint(head_, head_->begin());
  variable.at_start = ir_.CreatePHI(ir_.getInt32Ty(), 2);
  variable.at_start->addIncoming(first, &before);
  return variable.value = builder_.Uniform(kU32, variable.at_start);
}

Value LaneState::ReadScalar(const Value& number, unsigned dword) {
  return Read({false, static_cast<unsigned>(number.bits + dword)});
}

void LaneState::WriteScalar(const Value& number, unsigned dword, const Value& value) {
  variables_[{false, number.bits + dword}].value = value;
}

Value LaneState::ReadVector(const Value& number, unsigned dword) {
  return Read({true, static_cast<unsigned>(number.bits + dword)});
}

void LaneState::WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes) {
  const Value is_written = IsAmong(lanes);
  for (unsigned i = 0; i < dwords.size(); ++i) {
    const Value value = builder_.Select(is_written, dwords[i], ReadVector(number, i));
    variables_[{true, number.bits + i}].value = value;
  }
}

Value LaneState::IsAmong(const Value& lanes) {
  is_faithful_ &= IdleBit(lanes).Is(0);
  return LaneBit(lanes);
}

// The other lanes' bits are unknown, so LLVM must not see how the mask was made.
Value LaneState::Ballot(const Value& condition, const Value& lanes) {
  const Value bit = builder_.Apply(Op::kAnd, condition, IsAmong(lanes));
  llvm::Value* exec = lane_.function->getArg(LaneFunction::kExec);
  llvm::CallInst* mask =
      ir_.CreateCall(lane_.function->getParent()->getOrInsertFunction(
                         "ballot", exec->getType(), exec->getType(), ir_.getInt32Ty()),
                     {exec, ir_.getInt32(++ballots_)});
  mask->setDoesNotAccessMemory();
  mask->setDoesNotThrow();
  mask->addFnAttr(llvm::Attribute::WillReturn);
  active_bits_[mask] = bit;
  idle_bits_[mask] = Value::Bool(false);
  return builder_.Uniform(builder_.MaskType(), mask);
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
  is_faithful_ &= (is_scalar ? where.lanes : IsAmong(where.lanes)).Is(1);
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
