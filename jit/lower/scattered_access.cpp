#include "jit/lower/scattered_access.h"

#include "lib/machine/memory_port.h"
#include "llvm/IR/IntrinsicsX86.h"

namespace wavejit::jit {

ScatteredAccess::ScatteredAccess(Builder& builder, WaveState& state, const Value& address,
                                 const Value& offset, const Value& lanes, llvm::Value* site)
    : builder_(builder), ir_(builder.ir), active_(builder.LaneBit(lanes)) {
  const auto apply = [&](llvm::Intrinsic::ID operation, llvm::Value* a, llvm::Value* b) {
    return ir_.CreateBinaryIntrinsic(operation, a, b);
  };
  const auto dword = [&](llvm::Value* wide) {
    return builder.Uniform(pcode::kU32, ir_.CreateTrunc(wide, ir_.getInt32Ty()));
  };
  if (site == nullptr) {
    host_ = state.LoadFixed(ir_.getPtrTy(), state.Member(offsetof(Wave, lds)));
    llvm::Value* size = state.LoadFixed(ir_.getInt32Ty(), state.Member(offsetof(Wave, lds_bytes)));
    offsets_ = builder.Apply(Op::kAdd, address, offset);
    inside_ = builder.Apply(Op::kLess, offsets_,
                            dword(apply(llvm::Intrinsic::usub_sat, size, ir_.getInt32(3))));
    return;
  }
  const auto member = [&](llvm::Type* type, size_t at) {
    return ir_.CreateLoad(type, builder.At(site, at));
  };
  // `first` is the lowest lane address that falls in the mapping, `skipped` bytes into it.
  llvm::Type* i64 = ir_.getInt64Ty();
  llvm::Value* start = ir_.CreateSub(member(i64, offsetof(Site, address)), builder.Scalar(offset));
  llvm::Value* first = apply(llvm::Intrinsic::smax, start, ir_.getInt64(0));
  llvm::Value* skipped = ir_.CreateSub(first, start);
  llvm::Value* room = apply(llvm::Intrinsic::usub_sat, member(i64, offsetof(Site, size)),
                            ir_.CreateAdd(skipped, ir_.getInt64(3)));
  llvm::Value* before_carry = ir_.CreateAnd(ir_.CreateNot(first), UINT32_MAX);
  room = apply(llvm::Intrinsic::umin, apply(llvm::Intrinsic::umin, room, before_carry),
               ir_.getInt64(INT32_MAX));
  host_ = ir_.CreatePtrAdd(member(ir_.getPtrTy(), offsetof(Site, host)), skipped);
  const std::vector<Value> halves = builder.Dwords(address);
  offsets_ = builder.Apply(Op::kSubtract, halves[0], dword(first));
  inside_ = builder.Apply(Op::kAnd, builder.Apply(Op::kLess, offsets_, dword(room)),
                          builder.Apply(Op::kEqual, halves[1], dword(ir_.CreateLShr(first, 32))));
}

Value ScatteredAccess::IsInBounds() {
  const Value outside = builder_.Apply(Op::kAnd, active_, builder_.Not(inside_));
  return builder_.Apply(Op::kEqual, builder_.Ballot(outside), 0);
}

llvm::Value* ScatteredAccess::Pointers(unsigned chunk) {
  return ir_.CreateGEP(ir_.getInt8Ty(), host_, builder_.Chunks(offsets_)[chunk]);
}

Value ScatteredAccess::Load() {
  llvm::Value* zeros = llvm::Constant::getNullValue(builder_.ChunkType());
  Value::Parts parts = builder_.Chunks(active_);
  for (unsigned chunk = 0; chunk < parts.size(); ++chunk) {
    // For AVX2, LLVM would turn its own form into a branch for each lane.
    parts[chunk] = builder_.HasMaskRegisters()
                       ? ir_.CreateMaskedGather(builder_.ChunkType(), Pointers(chunk),
                                                llvm::Align(), parts[chunk], zeros)
                       : ir_.CreateIntrinsic(llvm::Intrinsic::x86_avx2_gather_d_d_256,
                                             {zeros, host_, builder_.Chunks(offsets_)[chunk],
                                              parts[chunk], ir_.getInt8(1)});
  }
  return builder_.Varying(pcode::kU32, std::move(parts));
}

void ScatteredAccess::Store(const Value& dword) {
  const Value::Parts data = builder_.Chunks(dword);
  const Value::Parts active = builder_.Chunks(active_);
  for (unsigned chunk = 0; chunk < data.size(); ++chunk) {
    ir_.CreateMaskedScatter(data[chunk], Pointers(chunk), llvm::Align(), active[chunk]);
  }
}

}  // namespace wavejit::jit
