#include "jit/lower/scattered_access.h"

#include "lib/machine/memory_port.h"
#include "llvm/IR/IntrinsicsX86.h"

namespace wavejit::jit {

namespace {

constexpr unsigned kFetchedAtOnce = 128;
constexpr unsigned kMaxFetchLead = 6 << 10;
// A gather that is further than this from the last one is not following a stream.
constexpr unsigned kMaxStreamJump = 16 << 10;

}  // namespace

ScatteredAccess::ScatteredAccess(Builder& builder, const HostSpan& span, const Value& address,
                                 const Value& offset, const Value& lanes, unsigned bytes)
    : builder_(builder),
      ir_(builder.ir),
      site_(span.site),
      bytes_(bytes),
      active_(builder.LaneBit(lanes)),
      host_(span.host) {
  const auto apply = [&](llvm::Intrinsic::ID operation, llvm::Value* a, llvm::Value* b) {
    return ir_.CreateBinaryIntrinsic(operation, a, b);
  };
  const auto dword = [&](llvm::Value* wide) {
    return builder.Uniform(pcode::kU32, ir_.CreateTrunc(wide, ir_.getInt32Ty()));
  };
  llvm::Value* room = span.size;
  if (span.is_lds()) {
    offsets_ = builder.Apply(Op::kAdd, address, offset);
    inside_ = Value::Bool(true);
  } else {
    // `first` is the lowest lane address to be served, `skipped` bytes into the mapping. Lanes must
    // share its high dword, so it is taken from the larger side of a carry.
    llvm::Value* start = ir_.CreateSub(span.address, builder.Scalar(offset));
    llvm::Value* middle = ir_.CreateAdd(start, ir_.CreateLShr(span.size, 1));
    llvm::Value* first = apply(llvm::Intrinsic::smax, ir_.CreateAnd(middle, ~LowBits(32)),
                               apply(llvm::Intrinsic::smax, start, ir_.getInt64(0)));
    llvm::Value* skipped = ir_.CreateSub(first, start);
    llvm::Value* before_carry = ir_.CreateAnd(ir_.CreateNot(first), UINT32_MAX);
    room = apply(llvm::Intrinsic::umin, apply(llvm::Intrinsic::usub_sat, room, skipped),
                 apply(llvm::Intrinsic::umin, before_carry, ir_.getInt64(INT32_MAX)));
    host_ = ir_.CreatePtrAdd(host_, skipped);
    const std::vector<Value> halves = builder.Dwords(address);
    offsets_ = builder.Apply(Op::kSubtract, halves[0], dword(first));
    inside_ = builder.Apply(Op::kEqual, halves[1], dword(ir_.CreateLShr(first, 32)));
  }
  dword_starts_ = dword(apply(llvm::Intrinsic::usub_sat, room, ir_.getInt64(3)));
  const Value starts =
      bytes == 4 ? dword_starts_
                 : builder.Select(builder.Apply(Op::kEqual, dword_starts_, 0), dword_starts_,
                                  builder.Apply(Op::kAdd, dword_starts_, 4 - bytes));
  inside_ = builder.Apply(Op::kAnd, builder.Apply(Op::kLess, offsets_, starts), inside_);
}

Value ScatteredAccess::IsInBounds() {
  const Value outside = builder_.Apply(Op::kAnd, active_, builder_.Not(inside_));
  return builder_.Apply(Op::kEqual, builder_.Ballot(outside), 0);
}

llvm::Value* ScatteredAccess::Pointers(llvm::Value* offsets) {
  return ir_.CreateGEP(ir_.getInt8Ty(), host_, offsets);
}

// When each lane walks a row of its own, the waves together read a stream, but in an order that the
// host's prefetcher cannot follow. So the site keeps a cursor that runs ahead of lane 0.
void ScatteredAccess::FetchAhead() {
  llvm::Type* i64 = ir_.getInt64Ty();
  llvm::Value* cursor = builder_.At(site_, offsetof(Site, fetched));
  llvm::Value* here = ir_.CreateAdd(
      ir_.CreatePtrToInt(host_, i64),
      ir_.CreateZExt(builder_.Scalar(builder_.Permute(offsets_, Value::U32(0))), i64));
  llvm::Value* lead = ir_.CreateSub(ir_.CreateLoad(i64, cursor), here);
  lead = ir_.CreateSelect(ir_.CreateICmpULT(lead, ir_.getInt64(kMaxStreamJump)), lead,
                          ir_.getInt64(0));
  llvm::Value* next = ir_.CreateAdd(here, lead);
  Prefetch(ir_, ir_.CreateIntToPtr(next, ir_.getPtrTy()), 0, kFetchedAtOnce);
  llvm::Value* step = ir_.CreateSelect(ir_.CreateICmpULT(lead, ir_.getInt64(kMaxFetchLead)),
                                       ir_.getInt64(kFetchedAtOnce), ir_.getInt64(0));
  ir_.CreateStore(ir_.CreateAdd(next, step), cursor);
}

Value ScatteredAccess::Load() {
  if (site_ != nullptr) FetchAhead();
  if (bytes_ == 4) return Gather(offsets_);
  // The host gathers only dwords, and one must not pass the end of the span.
  const Value starts =
      builder_.Apply(Op::kMin, offsets_, builder_.Apply(Op::kSubtract, dword_starts_, 1));
  const Value bits =
      builder_.Apply(Op::kShiftLeft, builder_.Apply(Op::kSubtract, offsets_, starts), 3);
  return builder_.Apply(Op::kAnd, builder_.Apply(Op::kShiftRight, Gather(starts), bits),
                        LowBits(8 * bytes_));
}

Value ScatteredAccess::Gather(const Value& offsets) {
  const Value::Parts chunks = builder_.Chunks(offsets);
  llvm::Value* zeros = llvm::Constant::getNullValue(builder_.ChunkType());
  Value::Parts parts = builder_.Chunks(active_);
  for (unsigned chunk = 0; chunk < parts.size(); ++chunk) {
    // For AVX2, LLVM would turn its own form into a branch for each lane.
    parts[chunk] =
        builder_.HasMaskRegisters()
            ? ir_.CreateMaskedGather(builder_.ChunkType(), Pointers(chunks[chunk]), llvm::Align(),
                                     parts[chunk], zeros)
            : ir_.CreateIntrinsic(llvm::Intrinsic::x86_avx2_gather_d_d_256,
                                  {zeros, host_, chunks[chunk], parts[chunk], ir_.getInt8(1)});
  }
  return builder_.Varying(pcode::kU32, std::move(parts));
}

void ScatteredAccess::Store(const Value& dword) {
  const Value::Parts data = builder_.Chunks(dword);
  const Value::Parts offsets = builder_.Chunks(offsets_);
  const Value::Parts active = builder_.Chunks(active_);
  for (unsigned chunk = 0; chunk < data.size(); ++chunk) {
    ir_.CreateMaskedScatter(data[chunk], Pointers(offsets[chunk]), llvm::Align(), active[chunk]);
  }
}

}  // namespace wavejit::jit
