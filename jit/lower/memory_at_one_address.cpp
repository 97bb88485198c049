// Scalar loads, and the accesses of lanes that all have the same address.

#include "jit/lower/memory.h"
#include "jit/lower/wave_loop.h"
#include "lib/machine/services.h"

namespace wavejit::jit {

std::pair<Value, llvm::Value*> MemoryLowering::TranslateOne(const LaneAddresses& where,
                                                            Access access, unsigned bytes) {
  const llvm::IRBuilderBase::InsertPoint here = ir_.saveIP();
  if (llvm::BasicBlock* early = state_.place_for_sites()) ir_.SetInsertPoint(early);
  const HostSpan span = SpanOf(where.space, access);
  llvm::Value* starts = span.CountStarts(ir_, ir_.getInt64(bytes));
  // With this, the test of the bounds does not delay the access.
  llvm::Value* origin =
      span.is_lds() ? span.host : ir_.CreatePtrAdd(span.host, ir_.CreateNeg(span.address));
  ir_.restoreIP(here);
  const Value address =
      builder_.Apply(Op::kAdd, where.address, builder_.Resize(where.offset, where.address.type));
  llvm::Value* into = ir_.CreateZExt(builder_.Scalar(address), ir_.getInt64Ty());
  llvm::Value* host = ir_.CreatePtrAdd(origin, into);
  if (!span.is_lds()) into = ir_.CreateSub(into, span.address);
  const Value inside = builder_.Uniform(pcode::kBool, ir_.CreateICmpULT(into, starts));
  return {builder_.Apply(Op::kAnd, inside, builder_.Apply(Op::kNotEqual, where.lanes, 0)), host};
}

std::vector<Value> MemoryLowering::OfLastLane(llvm::ArrayRef<Value> dwords, const Value& lanes) {
  const Value idle =
      builder_.Resize(builder_.CountOrReverse(Op::kLeadingZeros, lanes), pcode::kU32);
  const Value last = builder_.Apply(Op::kXor, idle, builder_.geometry.wave_size - 1);
  std::vector<Value> taken;
  for (const Value& dword : dwords) taken.push_back(builder_.Permute(dword, last));
  return taken;
}

std::vector<Value> MemoryLowering::LoadFromOneAddress(const LaneAddresses& where, unsigned bytes) {
  const auto [inside, host] = TranslateOne(where, Access::kLoad, bytes);
  Choice choice(builder_);
  choice.If(inside, [&] { return Value::Array(LoadDwords(host, bytes)); }, /*likely=*/true);
  const std::vector<Value> served = OfLastLane(LoadByService(where, bytes), where.lanes);
  return *choice.Otherwise(Value::Array(served)).elements;
}

void MemoryLowering::StoreToOneAddress(const LaneAddresses& where, llvm::ArrayRef<Value> dwords,
                                       unsigned bytes) {
  const auto [inside, host] = TranslateOne(where, Access::kStore, bytes);
  Branch if_inside(builder_, inside, /*likely=*/true);
  StoreOne(host, OfLastLane(dwords, where.lanes), bytes);
  if_inside.Otherwise();
  StoreByService(where, dwords, bytes);
  if_inside.Join();
}

Value MemoryLowering::ScalarLoad(const Value& address, Type type, const Value& wanted) {
  llvm::Type* pointer = ir_.getPtrTy();
  llvm::Type* i64 = ir_.getInt64Ty();
  llvm::Value* bytes = ir_.getInt64(type.width() / 8);
  const LaneAddresses where = {Space::kGlobal, address, Value::U32(0), wanted};
  if (llvm::Value* host = state_.ReachAlone(where, Access::kLoad, type.width() / 8)) {
    return LoadOne(host, type);
  }
  HostSpan span = SpanOf(Space::kGlobal, Access::kLoad);
  WaveLoop* loop = builder_.loop;
  std::optional<WaveLoop::InPrologue> in_prologue;
  if (loop != nullptr && loop->CanLoadEarly(address) && loop->Hoist(address) &&
      loop->Hoist(wanted)) {
    in_prologue.emplace(*loop);
    if (loop->has_branched()) span = span.Backed();
  }
  llvm::Value* start = builder_.Scalar(address);
  llvm::Value* into = ir_.CreateSub(start, span.address);
  llvm::Value* hit = ir_.CreatePtrAdd(span.host, into);
  llvm::Value* hits = ir_.CreateAnd(ir_.CreateIsNotNeg(into),
                                    ir_.CreateICmpULE(ir_.CreateAdd(into, bytes), span.size));
  if (!wanted.Is(1)) {
    hit = ir_.CreateSelect(builder_.Scalar(wanted), hit, state_.wave());
    hits = ir_.CreateOr(ir_.CreateNot(builder_.Scalar(wanted)), hits);
  }
  llvm::Value* host = hit;
  if (in_prologue) {
    loop->Assume(builder_.Uniform(pcode::kBool, hits));
    if (loop->hoister().is_guarded()) host = ir_.CreateSelect(hits, hit, state_.wave());
  } else {
    Branch if_hit(builder_, builder_.Uniform(pcode::kBool, hits), /*likely=*/true);
    llvm::BasicBlock* direct = ir_.GetInsertBlock();
    if_hit.Otherwise();
    llvm::Value* looked_up = ir_.CreateCall(
        llvm::FunctionType::get(pointer, {pointer, i64, i64, pointer}, false),
        state_.Service(offsetof(Services, find_scalar)), {state_.wave(), start, bytes, span.site});
    FaultUnless(ir_.CreateIsNotNull(looked_up));
    llvm::BasicBlock* served = ir_.GetInsertBlock();
    if_hit.Join();
    llvm::PHINode* found = ir_.CreatePHI(pointer, 2);
    found->addIncoming(hit, direct);
    found->addIncoming(looked_up, served);
    host = found;
  }
  return LoadOne(host, type);
}

void MemoryLowering::StoreOne(llvm::Value* host, llvm::ArrayRef<Value> dwords, unsigned bytes) {
  llvm::Type* piece = ir_.getIntNTy(8 * std::min(bytes, 4U));
  for (const auto& [i, dword] : llvm::enumerate(dwords)) {
    ir_.CreateAlignedStore(ir_.CreateTrunc(builder_.Scalar(dword), piece), builder_.At(host, 4 * i),
                           llvm::Align());
  }
}

Value MemoryLowering::LoadOne(llvm::Value* host, Type type) {
  return builder_.FromDwords(type, LoadDwords(host, type.width() / 8));
}

std::vector<Value> MemoryLowering::LoadDwords(llvm::Value* host, unsigned bytes) {
  std::vector<Value> dwords;
  llvm::Type* piece = ir_.getIntNTy(8 * std::min(bytes, 4U));
  for (unsigned offset = 0; offset < bytes; offset += 4) {
    llvm::Value* loaded = ir_.CreateAlignedLoad(piece, builder_.At(host, offset), llvm::Align());
    dwords.push_back(builder_.Uniform(pcode::kU32, ir_.CreateZExt(loaded, ir_.getInt32Ty())));
  }
  return dwords;
}

}  // namespace wavejit::jit
