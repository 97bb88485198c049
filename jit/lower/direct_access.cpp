#include "jit/lower/direct_access.h"

#include "jit/lower/progressions.h"
#include "llvm/Analysis/VectorUtils.h"

namespace wavejit::jit {
namespace {

constexpr unsigned kPrefetchBytes = 1024;

// Memory is dealt to `rows` vectors 16 bytes at a time, which leaves only shuffles within 128 bits.
llvm::SmallVector<int, 64> DealMask(unsigned lanes, unsigned rows, unsigned row) {
  llvm::SmallVector<int, 64> mask;
  for (unsigned i = 0; i < lanes; ++i)
    mask.push_back(static_cast<int>((i / 4 * rows + row) * 4 + i % 4));
  return mask;
}

llvm::SmallVector<int, 64> CollectMask(unsigned lanes, unsigned rows) {
  llvm::SmallVector<int, 64> mask;
  for (unsigned i = 0; i < lanes * rows; ++i) {
    mask.push_back(static_cast<int>(i / 4 % rows * lanes + i / 4 / rows * 4 + i % 4));
  }
  return mask;
}

}  // namespace

DirectAccess::DirectAccess(Builder& builder, WaveState& state, const Value& address,
                           const Value& offset, unsigned bytes, llvm::Value* site)
    : builder_(builder),
      ir_(builder.ir),
      bytes_(bytes),
      dwords_((bytes + 3) / 4),
      is_lds_(site == nullptr) {
  AddressShapes* shapes =
      address.kind == Value::kVarying && address.bits != 0 ? state.shapes() : nullptr;
  if (std::optional<AddressShape> deduced = Deduce(address)) {
    shape_ = *std::move(deduced);
    seems_consecutive_ = true;
  } else if (shapes == nullptr) {
    shape_ = Measure(address);
  } else {
    const auto [entry, is_new] = shapes->try_emplace({address.bits, 2 * bytes + (is_lds_ ? 1 : 0)});
    if (is_new) entry->second = Measure(address);
    shape_ = entry->second;
  }
  llvm::Type* i64 = ir_.getInt64Ty();
  shift_ = ir_.CreateZExt(builder.Scalar(offset), i64);
  if (is_lds_) {
    host_ = state.LoadFixed(ir_.getPtrTy(), state.Member(offsetof(Wave, lds)));
    size_ = ir_.CreateZExt(
        state.LoadFixed(ir_.getInt32Ty(), state.Member(offsetof(Wave, lds_bytes))), i64);
  } else {
    host_ = ir_.CreateLoad(ir_.getPtrTy(), builder.At(site, offsetof(Site, host)));
    size_ = ir_.CreateLoad(i64, builder.At(site, offsetof(Site, size)));
    shift_ = ir_.CreateSub(ir_.CreateAdd(shift_, shape_.high),
                           ir_.CreateLoad(i64, builder.At(site, offsetof(Site, address))));
  }
}

std::optional<AddressShape> DirectAccess::Deduce(const Value& address) {
  if (builder_.progressions == nullptr) return std::nullopt;
  const std::vector<Value> halves = builder_.Dwords(address);
  const std::optional<Progression> low = builder_.progressions->Find(halves[0]);
  if (!low || low->step != bytes_ || (!is_lds_ && halves[1].kind == Value::kVarying)) {
    return std::nullopt;
  }
  const Geometry& geometry = builder_.geometry;
  llvm::Type* i64 = ir_.getInt64Ty();
  AddressShape shape = {.consecutive = ir_.getTrue(), .uniform = ir_.getFalse()};
  shape.lowest = ir_.CreateIntCast(builder_.Scalar(low->first), i64, is_lds_);
  for (uint64_t lane = 0; lane < geometry.wave_size; lane += geometry.chunk_lanes) {
    shape.firsts.push_back(ir_.CreateAdd(shape.lowest, ir_.getInt64(lane * bytes_)));
  }
  shape.highest = shape.firsts.back();
  if (is_lds_) return shape;
  shape.high = ir_.CreateShl(ir_.CreateZExt(builder_.Scalar(halves[1]), i64), 32);
  shape.consecutive = ir_.CreateICmpULE(
      builder_.Scalar(low->first), ir_.getInt32(UINT32_MAX - bytes_ * (geometry.wave_size - 1)));
  return shape;
}

AddressShape DirectAccess::Measure(const Value& address) {
  const unsigned lanes = builder_.geometry.chunk_lanes;
  const std::vector<Value> halves = builder_.Dwords(address);
  const auto first_of = [&](llvm::Value* chunk) {
    return ir_.CreateExtractElement(chunk, uint64_t{0});
  };
  const auto spread_first = [&](llvm::Value* chunk) {
    return ir_.CreateShuffleVector(chunk, llvm::SmallVector<int, 16>(lanes, 0));
  };
  llvm::Type* i64 = ir_.getInt64Ty();
  AddressShape shape;
  llvm::Value* not_uniform = llvm::Constant::getNullValue(builder_.ChunkType());
  if (!is_lds_) {
    const Value::Parts high = builder_.Chunks(halves[1]);
    shape.high = ir_.CreateShl(ir_.CreateZExt(first_of(high[0]), i64), 32);
    llvm::Value* expected = spread_first(high[0]);
    for (llvm::Value* chunk : high)
      not_uniform = ir_.CreateOr(not_uniform, ir_.CreateXor(chunk, expected));
  }
  llvm::Value* not_consecutive = not_uniform;
  llvm::Value* steps = builder_.Apply(Op::kMultiply, builder_.Lane(), bytes_).parts[0];
  for (llvm::Value* chunk : builder_.Chunks(halves[0])) {
    llvm::Value* distances = ir_.CreateSub(chunk, spread_first(chunk));
    not_uniform = ir_.CreateOr(not_uniform, distances);
    not_consecutive = ir_.CreateOr(not_consecutive, ir_.CreateXor(distances, steps));
    // An LDS address wraps, so one just below zero is brought back by the offset.
    llvm::Value* first = ir_.CreateIntCast(first_of(chunk), i64, is_lds_);
    const auto extend = [&](llvm::Intrinsic::ID bound, llvm::Value* so_far) {
      return so_far == nullptr ? first : ir_.CreateBinaryIntrinsic(bound, so_far, first);
    };
    shape.firsts.push_back(first);
    shape.lowest = extend(llvm::Intrinsic::smin, shape.lowest);
    shape.highest = extend(llvm::Intrinsic::smax, shape.highest);
  }
  const auto is_zero = [&](llvm::Value* chunk) {
    return ir_.CreateIsNull(ir_.CreateBitCast(ir_.CreateIsNotNull(chunk), ir_.getIntNTy(lanes)));
  };
  shape.uniform = is_zero(not_uniform);
  shape.consecutive = is_zero(not_consecutive);
  if (!is_lds_) {  // A low word that wraps within a chunk does not carry.
    shape.consecutive = ir_.CreateAnd(
        shape.consecutive,
        ir_.CreateICmpULE(shape.highest,
                          ir_.getInt64((uint64_t{1} << 32) - uint64_t{bytes_} * lanes)));
  }
  return shape;
}

llvm::Value* DirectAccess::Fits(uint64_t span) {
  // No mapping reaches 2^63 bytes, so a start before the mapping is negative.
  llvm::Value* end = ir_.CreateAdd(ir_.CreateAdd(shift_, shape_.highest), ir_.getInt64(span));
  return ir_.CreateAnd(ir_.CreateIsNotNeg(ir_.CreateAdd(shift_, shape_.lowest)),
                       ir_.CreateICmpULE(end, size_));
}

llvm::Value* DirectAccess::IsConsecutive() {
  return ir_.CreateAnd(shape_.consecutive, Fits(uint64_t{bytes_} * builder_.geometry.chunk_lanes));
}

llvm::Value* DirectAccess::IsUniform() { return ir_.CreateAnd(shape_.uniform, Fits(bytes_)); }

llvm::Value* DirectAccess::Start(unsigned chunk) {
  return ir_.CreatePtrAdd(ir_.CreatePtrAdd(host_, shift_), shape_.firsts[chunk]);
}

// A wave is too short for the host to overlap its misses with the next one's, and a tile has more
// rows than the host's prefetcher follows. The next workgroups mostly go on along each row.
void DirectAccess::Prefetch(unsigned chunk) {
  if (is_lds_) return;
  for (unsigned line = 0; line < bytes_ * builder_.geometry.chunk_lanes; line += 64) {
    ir_.CreateIntrinsic(llvm::Intrinsic::prefetch, {ir_.getPtrTy()},
                        {builder_.At(Start(chunk), kPrefetchBytes + line), ir_.getInt32(0),
                         ir_.getInt32(3), ir_.getInt32(1)});
  }
}

llvm::Type* DirectAccess::MemoryType() {
  return llvm::FixedVectorType::get(ir_.getIntNTy(8 * bytes_ / dwords_),
                                    builder_.geometry.chunk_lanes * dwords_);
}

std::vector<Value> DirectAccess::LoadConsecutive() {
  std::vector<Value> dwords(dwords_, {.type = pcode::kU32, .kind = Value::kVarying});
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    Prefetch(chunk);
    llvm::Value* memory = ir_.CreateAlignedLoad(MemoryType(), Start(chunk), llvm::Align());
    Value::Parts rows;
    for (unsigned i = 0; i < dwords_; ++i) {
      rows.push_back(dwords_ == 1
                         ? ir_.CreateZExt(memory, builder_.ChunkType())
                         : ir_.CreateShuffleVector(
                               memory, DealMask(builder_.geometry.chunk_lanes, dwords_, i)));
    }
    for (unsigned rounds = dwords_; rounds > 1; rounds /= 2) {
      const Value::Parts before = rows;
      for (size_t i = 0; i < dwords_ / 2; ++i) {
        const auto [even, odd] = builder_.Split(before[2 * i], before[2 * i + 1]);
        rows[i] = even;
        rows[i + dwords_ / 2] = odd;
      }
    }
    for (unsigned i = 0; i < dwords_; ++i) dwords[i].parts.push_back(rows[i]);
  }
  return dwords;
}

std::vector<Value> DirectAccess::LoadUniform() {
  std::vector<Value> dwords(dwords_, {.type = pcode::kU32, .kind = Value::kVarying});
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    llvm::Value* start = Start(chunk);
    for (unsigned i = 0; i < dwords_; ++i) {
      llvm::Value* element = ir_.CreateAlignedLoad(
          MemoryType()->getScalarType(), builder_.At(start, uint64_t{4} * i), llvm::Align());
      dwords[i].parts.push_back(ir_.CreateVectorSplat(builder_.geometry.chunk_lanes,
                                                      ir_.CreateZExt(element, ir_.getInt32Ty())));
    }
  }
  return dwords;
}

void DirectAccess::StoreConsecutive(llvm::ArrayRef<Value> dwords, const Value& active) {
  llvm::SmallVector<Value::Parts, 4> chunks;
  for (const Value& dword : dwords) chunks.push_back(builder_.Chunks(dword));
  const Value::Parts bools = builder_.Chunks(active);
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    Prefetch(chunk);
    Value::Parts rows;
    for (const Value::Parts& parts : chunks) rows.push_back(parts[chunk]);
    for (unsigned rounds = dwords_; rounds > 1; rounds /= 2) {
      const Value::Parts before = rows;
      for (size_t i = 0; i < dwords_ / 2; ++i) {
        const auto [front, back] = builder_.Join(before[i], before[i + dwords_ / 2]);
        rows[2 * i] = ir_.CreateBitCast(front, builder_.ChunkType());
        rows[2 * i + 1] = ir_.CreateBitCast(back, builder_.ChunkType());
      }
    }
    llvm::Value* memory =
        dwords_ == 1 ? ir_.CreateTrunc(rows[0], MemoryType())
                     : ir_.CreateShuffleVector(llvm::concatenateVectors(ir_, rows),
                                               CollectMask(builder_.geometry.chunk_lanes, dwords_));
    if (!active.Is(1) && builder_.HasMaskRegisters()) {
      ir_.CreateMaskedStore(memory, Start(chunk), llvm::Align(), bools[chunk]);
      continue;
    }
    if (!active.Is(1)) {
      memory =
          builder_.Blend(bools[chunk], memory,
                         ir_.CreateAlignedLoad(MemoryType(), Start(chunk), llvm::Align(), true));
    }
    ir_.CreateAlignedStore(memory, Start(chunk), llvm::Align());
  }
}

}  // namespace wavejit::jit
