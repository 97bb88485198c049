#include "jit/x86/probed_access.h"

#include "jit/x86/lane_layout.h"

namespace wavejit::jit::x86 {
namespace {

llvm::Value* SpreadFirst(Builder& builder, llvm::Value* chunk) {
  return builder.ir.CreateShuffleVector(
      chunk, llvm::SmallVector<int, 16>(builder.geometry.chunk_lanes, 0));
}

llvm::Value* IsZero(Builder& builder, llvm::Value* chunk) {
  llvm::IRBuilder<>& ir = builder.ir;
  return ir.CreateIsNull(
      ir.CreateBitCast(ir.CreateIsNotNull(chunk), ir.getIntNTy(builder.geometry.chunk_lanes)));
}

}  // namespace

ProbedAccess::ProbedAccess(Builder& builder, const HostSpan& span, const Value& address,
                           const Value& offset, unsigned bytes)
    : builder_(builder), ir_(builder.ir), bytes_(bytes), dwords_((bytes + 3) / 4), span_(span) {
  shape_ = Measure(address);
  shift_ = ir_.CreateZExt(builder.Scalar(offset), ir_.getInt64Ty());
  if (!span.is_lds()) shift_ = ir_.CreateSub(ir_.CreateAdd(shift_, shape_.high), span.address);
}

ProbedAccess::AddressShape ProbedAccess::Measure(const Value& address) {
  const unsigned lanes = builder_.geometry.chunk_lanes;
  const std::vector<Value> halves = builder_.Dwords(address);
  const auto first_of = [&](llvm::Value* chunk) {
    return ir_.CreateExtractElement(chunk, uint64_t{0});
  };
  llvm::Type* i64 = ir_.getInt64Ty();
  AddressShape shape;
  llvm::Value* not_uniform = llvm::Constant::getNullValue(builder_.ChunkType());
  if (!span_.is_lds()) {
    const Value::Parts high = builder_.Chunks(halves[1]);
    shape.high = ir_.CreateShl(ir_.CreateZExt(first_of(high[0]), i64), 32);
    llvm::Value* expected = SpreadFirst(builder_, high[0]);
    for (llvm::Value* chunk : high)
      not_uniform = ir_.CreateOr(not_uniform, ir_.CreateXor(chunk, expected));
  }
  llvm::Value* not_consecutive = not_uniform;
  llvm::Value* steps = builder_.Apply(Op::kMultiply, builder_.Lane(), bytes_).parts[0];
  for (llvm::Value* chunk : builder_.Chunks(halves[0])) {
    llvm::Value* distances = ir_.CreateSub(chunk, SpreadFirst(builder_, chunk));
    not_uniform = ir_.CreateOr(not_uniform, distances);
    not_consecutive = ir_.CreateOr(not_consecutive, ir_.CreateXor(distances, steps));
    // An LDS address wraps, so one just below zero is brought back by the offset.
    llvm::Value* first = ir_.CreateIntCast(first_of(chunk), i64, span_.is_lds());
    const auto extend = [&](llvm::Intrinsic::ID bound, llvm::Value* so_far) {
      return so_far == nullptr ? first : ir_.CreateBinaryIntrinsic(bound, so_far, first);
    };
    shape.firsts.push_back(first);
    shape.lowest = extend(llvm::Intrinsic::smin, shape.lowest);
    shape.highest = extend(llvm::Intrinsic::smax, shape.highest);
  }
  shape.uniform = IsZero(builder_, not_uniform);
  const uint32_t outside = ~(2 * 4 * lanes - 4);
  shape.in_window = IsZero(builder_, ir_.CreateAnd(not_uniform, outside));
  shape.consecutive = IsZero(builder_, not_consecutive);
  if (!span_.is_lds()) {  // A low word that wraps within a chunk does not carry.
    shape.consecutive = ir_.CreateAnd(
        shape.consecutive,
        ir_.CreateICmpULE(shape.highest,
                          ir_.getInt64((uint64_t{1} << 32) - uint64_t{bytes_} * lanes)));
  }
  return shape;
}

llvm::Value* ProbedAccess::Fits(uint64_t span) {
  // No mapping reaches 2^63 bytes, so a start before the mapping is negative.
  llvm::Value* end = ir_.CreateAdd(ir_.CreateAdd(shift_, shape_.highest), ir_.getInt64(span));
  return ir_.CreateAnd(ir_.CreateIsNotNeg(ir_.CreateAdd(shift_, shape_.lowest)),
                       ir_.CreateICmpULE(end, span_.size));
}

llvm::Value* ProbedAccess::IsConsecutive() {
  return ir_.CreateAnd(shape_.consecutive, Fits(uint64_t{bytes_} * builder_.geometry.chunk_lanes));
}

llvm::Value* ProbedAccess::IsUniform() { return ir_.CreateAnd(shape_.uniform, Fits(bytes_)); }

llvm::Value* ProbedAccess::IsInWindow() {
  return ir_.CreateAnd(shape_.in_window, Fits(uint64_t{2} * 4 * builder_.geometry.chunk_lanes));
}

llvm::Value* ProbedAccess::Start(unsigned chunk) {
  return ir_.CreatePtrAdd(ir_.CreatePtrAdd(span_.host, shift_), shape_.firsts[chunk]);
}

void ProbedAccess::PrefetchAhead(unsigned chunk) {
  if (span_.is_lds()) return;
  Prefetch(ir_, Start(chunk), kPrefetchDistance, bytes_ * builder_.geometry.chunk_lanes);
}

std::vector<Value> ProbedAccess::LoadConsecutive() {
  std::vector<Value> dwords(dwords_, {.type = pcode::kU32, .kind = Value::kVarying});
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    PrefetchAhead(chunk);
    const Value::Parts rows = DealToRows(
        builder_, ir_.CreateAlignedLoad(MemoryType(builder_, bytes_), Start(chunk), llvm::Align()));
    for (unsigned i = 0; i < dwords_; ++i) dwords[i].parts.push_back(rows[i]);
  }
  return dwords;
}

std::vector<Value> ProbedAccess::LoadUniform() {
  std::vector<Value> dwords(dwords_, {.type = pcode::kU32, .kind = Value::kVarying});
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    llvm::Value* start = Start(chunk);
    for (unsigned i = 0; i < dwords_; ++i) {
      llvm::Value* element =
          ir_.CreateAlignedLoad(MemoryType(builder_, bytes_)->getScalarType(),
                                builder_.At(start, uint64_t{4} * i), llvm::Align());
      dwords[i].parts.push_back(ir_.CreateVectorSplat(builder_.geometry.chunk_lanes,
                                                      ir_.CreateZExt(element, ir_.getInt32Ty())));
    }
  }
  return dwords;
}

Value ProbedAccess::LoadFromWindow(const Value& address) {
  const unsigned lanes = builder_.geometry.chunk_lanes;
  Value loaded = {.type = pcode::kU32, .kind = Value::kVarying};
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    llvm::Value* addresses = address.parts[chunk];
    llvm::Value* places =
        ir_.CreateLShr(ir_.CreateSub(addresses, SpreadFirst(builder_, addresses)), 2);
    const auto from = [&](uint64_t half) {
      llvm::Value* start = builder_.At(Start(chunk), half * 4 * lanes);
      return builder_.PermuteChunk(
          ir_.CreateAlignedLoad(builder_.ChunkType(), start, llvm::Align()), places);
    };
    llvm::Value* is_high = ir_.CreateIsNeg(ir_.CreateShl(places, 31 - llvm::Log2_32(lanes)));
    loaded.parts.push_back(ir_.CreateSelect(is_high, from(1), from(0)));
  }
  return builder_.Apply(Op::kAnd, loaded, LowBits(8 * bytes_));
}

void ProbedAccess::StoreConsecutive(llvm::ArrayRef<Value> dwords, const Value& active) {
  llvm::SmallVector<Value::Parts, 4> chunks;
  for (const Value& dword : dwords) chunks.push_back(builder_.Chunks(dword));
  const Value::Parts bools = builder_.Chunks(active);
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    PrefetchAhead(chunk);
    Value::Parts rows;
    for (const Value::Parts& parts : chunks) rows.push_back(parts[chunk]);
    llvm::Value* memory = CollectFromRows(builder_, rows, bytes_);
    if (!active.Is(1) && (builder_.HasMaskRegisters() || !span_.is_lds())) {
      builder_.StoreMasked(memory, Start(chunk), bools[chunk]);
      continue;
    }
    // AVX2's masked store can be slow, and memory of this thread's own can bear its old bytes.
    if (!active.Is(1)) {
      memory = builder_.Blend(
          bools[chunk], memory,
          ir_.CreateAlignedLoad(MemoryType(builder_, bytes_), Start(chunk), llvm::Align(), true));
    }
    ir_.CreateAlignedStore(memory, Start(chunk), llvm::Align());
  }
}

}  // namespace wavejit::jit::x86
