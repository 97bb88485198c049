#include "jit/lower/wave_state.h"

namespace wavejit::jit {

llvm::Value* WaveState::RegisterAddress(size_t file, unsigned count, unsigned stride,
                                        const Value& number, unsigned dword) {
  const Value index = builder_.Apply(Op::kMin, number, count - 1);
  const Value offset = builder_.Apply(Op::kMultiply, index, stride);
  llvm::IRBuilder<>& ir = builder_.ir;
  const uint64_t fixed = file + uint64_t{dword} * stride;
  if (offset.kind == Value::kKnown) return Member(fixed + offset.bits);
  return builder_.At(
      ir.CreatePtrAdd(wave_, ir.CreateZExt(builder_.Scalar(offset), ir.getInt64Ty())), fixed);
}

llvm::Value* WaveState::ScalarAddress(const Value& number, unsigned dword) {
  return RegisterAddress(offsetof(Wave, sgprs), kScalarRegisters - dword, 4, number, dword);
}

llvm::Value* WaveState::VectorAddress(const Value& number, unsigned dword) {
  const Geometry& geometry = builder_.geometry;
  return RegisterAddress(sizeof(Wave), geometry.vector_registers, 4 * geometry.wave_size, number,
                         dword);
}

Value WaveState::ReadScalar(const Value& number, unsigned dword) {
  llvm::LoadInst* load =
      builder_.ir.CreateLoad(builder_.ir.getInt32Ty(), ScalarAddress(number, dword));
  // One wide load would stall behind two narrow stores, so keep LLVM from merging them.
  if (dword % 2 == 1 && builder_.loop == nullptr) load->setAtomic(llvm::AtomicOrdering::Unordered);
  return builder_.Uniform(pcode::kU32, load);
}

void WaveState::WriteScalar(const Value& number, unsigned dword, const Value& value) {
  builder_.ir.CreateStore(builder_.Scalar(value), ScalarAddress(number, dword));
}

Value WaveState::ReadScalars(Type type, const Value& number) {
  std::vector<Value> dwords(type.width() / 32);
  for (unsigned i = 0; i < dwords.size(); ++i) dwords[i] = ReadScalar(number, i);
  return builder_.FromDwords(type, std::move(dwords));
}

void WaveState::WriteMask(unsigned number, const Value& mask) {
  for (const auto& [i, dword] : llvm::enumerate(builder_.Dwords(mask))) {
    WriteScalar(Value::U32(number), i, dword);
  }
}

Value WaveState::ReadVector(const Value& number, unsigned dword) {
  return builder_.LoadRow(VectorAddress(number, dword));
}

void WaveState::WriteVector(const Value& number, llvm::ArrayRef<Value> dwords, const Value& lanes) {
  const auto write = [&](const Value& active) {
    for (unsigned i = 0; i < dwords.size(); ++i) {
      builder_.BlendIntoRow(dwords[i], VectorAddress(number, i), active);
    }
  };
  if (lanes.kind == Value::kKnown) {
    write(builder_.LaneBit(lanes));
    return;
  }
  llvm::IRBuilder<>& ir = builder_.ir;
  llvm::BasicBlock* all = builder_.NewBlock("all_lanes");
  llvm::BasicBlock* some = builder_.NewBlock("some_lanes");
  llvm::BasicBlock* written = builder_.NewBlock("written");
  ir.CreateCondBr(builder_.Scalar(builder_.Apply(Op::kEqual, lanes, UINT64_MAX)), all, some);
  ir.SetInsertPoint(all);
  write(Value::Bool(true));
  ir.CreateBr(written);
  ir.SetInsertPoint(some);
  write(builder_.LaneBit(lanes));
  ir.CreateBr(written);
  ir.SetInsertPoint(written);
}

Value WaveState::SiteNumber(const Value& pc) {
  return builder_.Apply(Op::kShiftRight, builder_.Resize(pc, pcode::kU32), 2);
}

Value WaveState::Ballot(const Value& condition, const Value& lanes) {
  return builder_.Apply(Op::kAnd, builder_.Ballot(condition), lanes);
}

void WaveState::LeaveIfOutOfFuel(llvm::Value* fuel, const Value& pc) {
  llvm::BasicBlock* empty = builder_.NewBlock("out_of_fuel");
  llvm::BasicBlock* loop = builder_.NewBlock("loop");
  builder_.BranchUnlikely(builder_.ir.CreateIsNeg(fuel), empty, loop);
  builder_.ir.SetInsertPoint(empty);
  Leave(Stop::kOutOfFuel, pc, Value::U32(0));
  builder_.ir.SetInsertPoint(loop);
}

void WaveState::Leave(Stop why, const Value& pc, const Value& count) {
  Burn(count);
  builder_.ir.CreateStore(builder_.Scalar(pc), Member(offsetof(Wave, pc)));
  builder_.ir.CreateRet(builder_.ir.getInt8(static_cast<uint8_t>(why)));
}

llvm::Value* WaveState::LoadFixed(llvm::Type* type, llvm::Value* address) {
  llvm::LoadInst* load = builder_.ir.CreateLoad(type, address);
  load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                    llvm::MDNode::get(load->getContext(), {}));
  return load;
}

llvm::Value* WaveState::Service(size_t offset) {
  llvm::Type* pointer = builder_.ir.getPtrTy();
  return LoadFixed(pointer,
                   builder_.At(LoadFixed(pointer, Member(offsetof(Wave, services))), offset));
}

llvm::Value* WaveState::Burn(const Value& count) {
  llvm::IRBuilder<>& ir = builder_.ir;
  const Value all = unburnt.Is(0) ? count : builder_.Apply(Op::kAdd, count, unburnt);
  llvm::Value* address = Member(offsetof(Wave, fuel));
  llvm::Value* left = ir.CreateSub(ir.CreateLoad(ir.getInt64Ty(), address),
                                   ir.CreateZExt(builder_.Scalar(all), ir.getInt64Ty()));
  if (!all.Is(0)) ir.CreateStore(left, address);
  return left;
}

}  // namespace wavejit::jit
