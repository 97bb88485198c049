#include "jit/x86/emitter.h"
#include "jit/x86/memory.h"
#include "jit/x86/regular_access.h"
#include "lib/machine/group_frame.h"
#include "lib/machine/services.h"
#include "lib/machine/slot.h"

namespace wavejit::jit::x86 {

llvm::Value* Emitter::RegisterAddress(const ir::Node& node) {
  const bool is_vector = node.op == ir::Op::kReadVector || node.op == ir::Op::kWriteVector;
  const Value offset = builder_.Resize(Get(node[0]), pcode::kU64);
  if (!is_vector && offset.Is(0) && node.immediate >= kFirstGroupRegister) {
    return builder_.At(state_.Pointer(offsetof(Wave, group_registers)),
                       4 * (node.immediate - kFirstGroupRegister));
  }
  llvm::Value* wave =
      offset.Is(0) ? state_.wave : ir_.CreatePtrAdd(state_.wave, builder_.Scalar(offset));
  return is_vector
             ? builder_.At(Row(wave), sizeof(Wave) + node.immediate * builder_.geometry.row_bytes())
             : builder_.At(wave, offsetof(Wave, sgprs) + 4 * node.immediate);
}

void Emitter::WriteVector(const ir::Node& node) {
  const Value lanes = Get(node[1]);
  const std::vector<Value> dwords = GetAll(llvm::ArrayRef(node.operands).drop_front(2));
  llvm::Value* first = RegisterAddress(node);
  const auto write = [&](const Value& active) {
    for (const auto& [i, dword] : llvm::enumerate(dwords))
      builder_.BlendIntoRow(dword, builder_.At(first, i * builder_.geometry.row_bytes()), active);
  };
  if (lanes.kind == Value::kKnown) {
    write(builder_.LaneBit(lanes));
    return;
  }
  Branch if_full(builder_, builder_.Apply(Op::kEqual, lanes, UINT64_MAX));
  write(Value::Bool(true));
  if_full.Otherwise();
  write(builder_.LaneBit(lanes));
  if_full.Join();
}

void Emitter::NoteAccess(const ir::Node& pc) {
  state_.SetPc(pc.op == ir::Op::kAddress ? Value::Known(pcode::kU64, pc.immediate + kRelativePc)
                                         : Get(&pc));
}

std::vector<Value> Emitter::Reach(const ir::Node& node) {
  using Operand = ir::AccessOperand;
  const ir::Transfer transfer = ir::Transfer::Of(node);
  const auto fault = [&] {
    state_.Leave(Stop::kMemoryFault, Get(node[Operand::kPc]), Get(node[Operand::kCount]));
  };
  MemoryLowering memory(builder_, state_,
                        {transfer.space, Get(node[Operand::kAddress]), Get(node[Operand::kOffset]),
                         Get(node[Operand::kLanes]), Get(node[Operand::kSite])},
                        transfer, fault);
  const std::vector<Value> data = GetAll(llvm::ArrayRef(node.operands).drop_front(Operand::kData));
  if (transfer.space != Space::kScratch) NoteAccess(*node[Operand::kPc]);
  if (node.op == ir::Op::kLoad) return memory.Load(node.varies);
  if (node.op == ir::Op::kScalarLoad) return memory.ScalarLoad();
  if (node.op == ir::Op::kStore) {
    memory.Store(data);
    return {};
  }
  return {memory.Atomic(data[0], data[1], [&](const Value& old, const Value& x, const Value& y) {
    return EmitBody(*node.bodies[0], {old, x, y}).front();
  })};
}

// No mapping has 2^63 bytes, so an address before it is at a negative distance.
Value Emitter::Reaches(const ir::Node& node) {
  const HostSpan span = SpanOfSite(builder_, SiteAt(builder_, state_, Get(node[2])));
  llvm::Value* into = ir_.CreateSub(builder_.Scalar(Get(node[0])), span.address);
  llvm::Value* end = ir_.CreateAdd(into, builder_.Scalar(Get(node[1])));
  llvm::Value* size = ir::Transfer::Of(node).is_special ? span.backed_size : span.size;
  return builder_.Uniform(pcode::kBool,
                          ir_.CreateAnd(ir_.CreateIsNotNeg(into), ir_.CreateICmpULE(end, size)));
}

std::vector<Value> Emitter::ReachRegularly(const ir::Node& node) {
  using Operand = ir::RegularOperand;
  const bool in_lds = ir::Transfer::Of(node).space == Space::kLds;
  const HostSpan span =
      in_lds ? SpanOfLds(builder_, state_)
             : SpanOfSite(builder_, SiteAt(builder_, state_, Get(node[Operand::kSite])));
  llvm::Value* into = builder_.Scalar(builder_.Resize(Get(node[Operand::kBase]), pcode::kU64));
  if (!in_lds) into = ir_.CreateSub(into, span.address);
  RegularAccess access(builder_, node, span.site, ir_.CreatePtrAdd(span.host, into),
                       Get(node[Operand::kStride]));
  const std::vector<Value> dwords =
      GetAll(llvm::ArrayRef(node.operands).drop_front(Operand::kData));
  if (!in_lds) NoteAccess(*node[Operand::kPc]);
  if (node.op == ir::Op::kRegularLoad) return access.Load();
  access.Store(dwords, Get(node[Operand::kLanes]));
  return {};
}

void Emitter::NoteMiss(const ir::Node& node) {
  const auto count = [&](llvm::Value* address) {
    ir_.CreateStore(ir_.CreateAdd(ir_.CreateLoad(ir_.getInt64Ty(), address), ir_.getInt64(1)),
                    address);
  };
  llvm::Value* misses =
      builder_.At(SiteAt(builder_, state_, Get(node[1])), MemoryPort::kMissesOffset);
  ir_.CreateStore(builder_.Scalar(Get(node[0])), builder_.At(misses, offsetof(Misses, pc)));
  count(ir_.CreatePtrAdd(misses, ir_.CreateSelect(builder_.Scalar(Get(node[2])),
                                                  ir_.getInt64(offsetof(Misses, outside)),
                                                  ir_.getInt64(offsetof(Misses, irregular)))));
  count(builder_.At(state_.Pointer(offsetof(Wave, port)), MemoryPort::kTotalMissesOffset));
}

std::vector<Value> Emitter::If(const ir::Node& node) {
  const Value condition = Get(node[0]);
  if (condition.kind == Value::kKnown) return EmitBody(*node.bodies[condition.Is(1) ? 0 : 1]);
  const bool is_even = node.bodies[0]->is_cold == node.bodies[1]->is_cold;
  Branch branch(builder_, condition,
                is_even ? std::nullopt : std::optional(node.bodies[1]->is_cold));
  std::vector<Value> results = EmitBody(*node.bodies[0]);
  branch.Otherwise();
  const std::vector<Value> others = EmitBody(*node.bodies[1]);
  branch.Join();
  for (auto [result, other] : llvm::zip(results, others)) result = branch.Merge(result, other);
  return results;
}

void Emitter::Repeat(const ir::Node& node) {
  llvm::Value* count = builder_.Scalar(Get(node[0]));
  llvm::BasicBlock* before = ir_.GetInsertBlock();
  llvm::BasicBlock* body = builder_.NewBlock("repeat");
  llvm::BasicBlock* done = builder_.NewBlock("repeated");
  ir_.CreateCondBr(ir_.CreateIsNull(count), done, body);
  ir_.SetInsertPoint(body);
  llvm::PHINode* counter = ir_.CreatePHI(ir_.getInt32Ty(), 2);
  counter->addIncoming(ir_.getInt32(0), before);
  EmitBody(*node.bodies[0], builder_.Uniform(pcode::kU32, counter));
  llvm::Value* next = ir_.CreateAdd(counter, ir_.getInt32(1));
  counter->addIncoming(next, ir_.GetInsertBlock());
  ir_.CreateCondBr(ir_.CreateICmpEQ(next, count), done, body);
  ir_.SetInsertPoint(done);
}

std::vector<Value> Emitter::Perform(const ir::Node& node) {
  using ir::Op;
  const auto scalar = [&](size_t i) { return builder_.Scalar(Get(node[i])); };
  switch (node.op) {
    case Op::kReadScalar: {
      llvm::LoadInst* load = ir_.CreateLoad(ir_.getInt32Ty(), RegisterAddress(node));
      // One wide load would stall behind two narrow stores, so keep LLVM from merging them.
      if (node.immediate % 2 == 1) load->setAtomic(llvm::AtomicOrdering::Unordered);
      return {builder_.Uniform(pcode::kU32, load)};
    }
    case Op::kReadVector:
      return {builder_.LoadRow(RegisterAddress(node))};
    case Op::kItemIds: {
      llvm::Value* ids =
          ir_.CreateLoad(ir_.getPtrTy(), builder_.At(group_, offsetof(GroupFrame, ids)));
      llvm::Value* index =
          ir_.CreateLoad(ir_.getInt32Ty(), builder_.At(group_, offsetof(GroupFrame, index)));
      return {builder_.LoadRow(ir_.CreatePtrAdd(
          ids, ir_.CreateMul(index, ir_.getInt32(builder_.geometry.row_bytes()))))};
    }
    case Op::kIf:
      return If(node);
    case Op::kMatmul:
      return Matmul(node);
    case Op::kReaches:
      return {Reaches(node)};
    case Op::kRegularLoad:
    case Op::kRegularStore:
      return ReachRegularly(node);
    case Op::kLoad:
    case Op::kStore:
    case Op::kAtomic:
    case Op::kScalarLoad:
      return Reach(node);
    case Op::kClock:
      return {builder_.Uniform(pcode::kU64,
                               ir_.CreateCall(llvm::FunctionType::get(ir_.getInt64Ty(), false),
                                              state_.Service(offsetof(Services, clock))))};
    case Op::kWriteScalar: {
      llvm::Value* value = scalar(1);
      ir_.CreateStore(value, RegisterAddress(node));
      break;
    }
    case Op::kWriteVector:
      has_written_ = true;
      if (&node != early_write_) WriteVector(node);
      break;
    case Op::kRepeat:
      has_written_ = true;
      Repeat(node);
      break;
    case Op::kSetMode:
      ir_.CreateStore(scalar(0), state_.Member(offsetof(Wave, mode)));
      break;
    case Op::kPoll:
      ir_.CreateStore(ir_.getInt32(1), state_.Member(offsetof(Wave, polled)));
      ir_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
      break;
    case Op::kRelease:
      // The host makes stores in order, so this only restrains the compiler.
      ir_.CreateFence(llvm::AtomicOrdering::Release, llvm::SyncScope::SingleThread);
      break;
    case Op::kFault:
      if (!node[0]->Is(0))
        LeaveIf(builder_, scalar(0), [&] {
          state_.Leave(static_cast<Stop>(node.immediate), Get(node[1]), Get(node[2]));
        });
      break;
    case Op::kCall: {
      // The pattern notes where it has faulted.
      llvm::Value* stop = state_.CallInstruction(node.immediate);
      LeaveIf(builder_, ir_.CreateIsNotNull(stop),
              [&] { state_.Burn(Get(node[0])), state_.Return(stop); });
      break;
    }
    case Op::kBurn:
      state_.Burn(Get(node[0]));
      break;
    case Op::kApproximate:
      ir_.CreateStore(ir_.getInt8(1),
                      builder_.At(state_.Pointer(offsetof(Wave, port)),
                                  MemoryPort::kApproximationsOffset + node.immediate));
      break;
    case Op::kMiss:
      NoteMiss(node);
      break;
    default:
      llvm_unreachable("not a node that stays in its block");
  }
  return {};
}

}  // namespace wavejit::jit::x86
