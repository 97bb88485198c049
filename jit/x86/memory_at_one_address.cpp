// Scalar loads, and the accesses of lanes that all have the same address.

#include "jit/x86/memory.h"
#include "lib/machine/services.h"

namespace wavejit::jit::x86 {

std::pair<Value, llvm::Value*> MemoryLowering::TranslateOne() {
  const HostSpan span = Span();
  const Value address = builder_.Apply(
      Op::kAdd,
      builder_.FromDwords(where_.address.type, OfLastLane(builder_.Dwords(where_.address))),
      where_.offset);
  llvm::Value* into = ir_.CreateZExt(builder_.Scalar(address), ir_.getInt64Ty());
  if (!span.is_lds()) into = ir_.CreateSub(into, span.address);
  const Value inside = builder_.Uniform(
      pcode::kBool, ir_.CreateICmpULT(into, span.CountStarts(ir_, ir_.getInt64(bytes_))));
  return {builder_.Apply(Op::kAnd, inside, builder_.Apply(Op::kNotEqual, where_.lanes, 0)),
          ir_.CreatePtrAdd(span.host, into)};
}

std::vector<Value> MemoryLowering::OfLastLane(llvm::ArrayRef<Value> dwords) {
  const Value idle =
      builder_.Resize(builder_.CountOrReverse(Op::kLeadingZeros, where_.lanes), pcode::kU32);
  const Value last = builder_.Apply(Op::kXor, idle, builder_.geometry.wave_size - 1);
  std::vector<Value> taken;
  for (const Value& dword : dwords) taken.push_back(builder_.Permute(dword, last));
  return taken;
}

std::vector<Value> MemoryLowering::LoadFromOneAddress() {
  const auto [inside, host] = TranslateOne();
  Choice choice(builder_);
  choice.If(inside, [&] { return Value::Array(LoadDwords(host)); }, /*likely=*/true);
  return *choice.Otherwise(Value::Array(OfLastLane(LoadByService()))).elements;
}

// The last trips of a divergent loop are often one lane's.
void MemoryLowering::OfferLoneLane(Choice& choice, llvm::function_ref<Value(llvm::Value*)> arm) {
  if (where_.lanes.Is(LowBits(builder_.geometry.wave_size))) return;
  const Value others =
      builder_.Apply(Op::kAnd, where_.lanes, builder_.Apply(Op::kSubtract, where_.lanes, 1));
  Branch if_alone(builder_, builder_.Apply(Op::kEqual, others, 0));
  const auto [inside, host] = TranslateOne();
  choice.If(inside, [&] { return arm(host); }, /*likely=*/true);
  if_alone.Otherwise();
  if_alone.Join();
}

void MemoryLowering::StoreDwords(llvm::ArrayRef<Value> dwords, llvm::Value* host) {
  llvm::Type* piece = ir_.getIntNTy(8 * std::min(bytes_, 4U));
  for (const auto& [i, dword] : llvm::enumerate(OfLastLane(dwords))) {
    ir_.CreateAlignedStore(ir_.CreateTrunc(builder_.Scalar(dword), piece), builder_.At(host, 4 * i),
                           llvm::Align());
  }
}

void MemoryLowering::StoreToOneAddress(llvm::ArrayRef<Value> dwords) {
  const auto [inside, host] = TranslateOne();
  Branch if_inside(builder_, inside, /*likely=*/true);
  StoreDwords(dwords, host);
  if_inside.Otherwise();
  StoreByService(dwords);
  if_inside.Join();
}

std::vector<Value> MemoryLowering::ScalarLoad() {
  llvm::Type* pointer = ir_.getPtrTy();
  llvm::Type* i64 = ir_.getInt64Ty();
  llvm::Value* bytes = ir_.getInt64(bytes_);
  const HostSpan span = Span();
  llvm::Value* start = builder_.Scalar(where_.address);
  llvm::Value* into = ir_.CreateSub(start, span.address);
  llvm::Value* hit = ir_.CreatePtrAdd(span.host, into);
  llvm::Value* hits = ir_.CreateAnd(ir_.CreateIsNotNeg(into),
                                    ir_.CreateICmpULE(ir_.CreateAdd(into, bytes), span.size));
  if (!where_.lanes.Is(1)) {
    hit = ir_.CreateSelect(builder_.Scalar(where_.lanes), hit, state_.wave);
    hits = ir_.CreateOr(ir_.CreateNot(builder_.Scalar(where_.lanes)), hits);
  }

  Branch if_hit(builder_, builder_.Uniform(pcode::kBool, hits), /*likely=*/true);
  llvm::BasicBlock* direct = ir_.GetInsertBlock();
  if_hit.Otherwise();
  llvm::Value* looked_up = ir_.CreateCall(
      llvm::FunctionType::get(pointer, {pointer, i64, i64, pointer}, false),
      state_.Service(offsetof(Services, find_scalar)), {state_.wave, start, bytes, span.site});
  FaultUnless(ir_.CreateIsNotNull(looked_up));
  llvm::BasicBlock* served = ir_.GetInsertBlock();
  if_hit.Join();
  llvm::PHINode* host = ir_.CreatePHI(pointer, 2);
  host->addIncoming(hit, direct);
  host->addIncoming(looked_up, served);
  return LoadDwords(host);
}

std::vector<Value> MemoryLowering::LoadDwords(llvm::Value* host) {
  std::vector<Value> dwords;
  llvm::Type* piece = ir_.getIntNTy(8 * std::min(bytes_, 4U));
  for (unsigned offset = 0; offset < bytes_; offset += 4) {
    llvm::Value* loaded = ir_.CreateAlignedLoad(piece, builder_.At(host, offset), llvm::Align());
    dwords.push_back(builder_.Uniform(pcode::kU32, ir_.CreateZExt(loaded, ir_.getInt32Ty())));
  }
  return dwords;
}

}  // namespace wavejit::jit::x86
