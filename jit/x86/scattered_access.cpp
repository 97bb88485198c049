#include "jit/x86/scattered_access.h"

#include "absl/strings/str_format.h"
#include "jit/x86/lane_layout.h"
#include "lib/machine/memory_port.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InlineAsm.h"

namespace wavejit::jit::x86 {

namespace {

constexpr unsigned kFetchedAtOnce = 128;
constexpr unsigned kFetchLead = 4 << 10;

// Loads `lanes` lanes from `first` on, into operands of eight lanes each. The other operands are a
// spare vector and two spare scalars, then the host pointer and that of the offsets. Loads are what
// limits it, so it takes two offsets with each.
// If `may_idle`, a last operand has the mask, and eight lanes that are all inactive give zeros.
std::string GatherText(unsigned first, unsigned lanes, unsigned bytes, bool may_idle) {
  const unsigned spare = lanes / 8;
  const unsigned even = spare + 1;
  const unsigned odd = spare + 2;
  const char size = bytes == 4 ? 'd' : bytes == 2 ? 'w' : 'b';
  std::string text;
  for (unsigned i = 0; i < lanes; ++i) {
    if (may_idle && i % 8 == 0) {
      absl::StrAppendFormat(
          &text, "vpxor $%1$d, $%1$d, $%1$d\ntestl $$%2$#x, $%3$d\njz .Lidle${:uid}_%1$d\n", i / 8,
          0xffU << (first + i) % 32, spare + 5);
    }
    if (i % 2 == 0) {
      absl::StrAppendFormat(&text, "movq %1$d($%2$d), $%3$d\nmovl ${%3$d:k}, ${%4$d:k}\n",
                            4 * (first + i), spare + 4, odd, even);
    } else {
      absl::StrAppendFormat(&text, "shrq $$32, $%d\n", odd);
    }
    absl::StrAppendFormat(&text, "vpbroadcast%c ($%d,$%d), $%d\n", size, spare + 3,
                          i % 2 == 0 ? even : odd, i % 8 == 0 ? i / 8 : spare);
    if (i % 8 == 0) continue;
    absl::StrAppendFormat(&text, "vpblendd $$%1$d, $%2$d, $%3$d, $%3$d\n", 1 << i % 8, spare,
                          i / 8);
    if (may_idle && i % 8 == 7) absl::StrAppendFormat(&text, ".Lidle${:uid}_%d:\n", i / 8);
  }
  return text;
}

}  // namespace

ScatteredAccess::ScatteredAccess(Builder& builder, const HostSpan& span, const Value& address,
                                 const Value& offset, const Value& lanes, unsigned bytes)
    : builder_(builder),
      ir_(builder.ir),
      site_(span.site),
      bytes_(bytes),
      lanes_(lanes),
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
    strays_ = builder.Apply(Op::kXor, halves[1], dword(ir_.CreateLShr(first, 32)));
  }
  starts_ = dword(apply(llvm::Intrinsic::usub_sat, room, ir_.getInt64(bytes - 1)));
  first_offset_ = builder.Permute(offsets_, Value::U32(0));
  offsets_ = builder.Select(active_, offsets_, Value::U32(0));
}

Value ScatteredAccess::IsInBounds() {
  const auto across_chunks = [&](Op op, const Value& value) {
    const Value::Parts chunks = builder_.Chunks(value);
    llvm::Value* all = chunks.front();
    for (llvm::Value* chunk : llvm::drop_begin(chunks)) {
      all = op == Op::kOr ? ir_.CreateOr(all, chunk)
                          : ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umax, all, chunk);
    }
    return all;
  };
  const bool varies = strays_.kind == Value::kVarying;
  const Value starts =
      varies ? starts_
             : builder_.Select(builder_.Apply(Op::kEqual, strays_, 0), starts_, Value::U32(0));
  llvm::Value* outside =
      ir_.CreateICmpUGE(across_chunks(Op::kMax, offsets_), builder_.Chunks(starts)[0]);
  if (varies) {
    const Value strays = builder_.Select(active_, strays_, Value::U32(0));
    outside = ir_.CreateOr(outside, ir_.CreateIsNotNull(across_chunks(Op::kOr, strays)));
  }
  return builder_.Uniform(
      pcode::kBool,
      ir_.CreateIsNull(ir_.CreateBitCast(outside, ir_.getIntNTy(builder_.geometry.chunk_lanes))));
}

Value ScatteredAccess::IsAligned() {
  const Value rest = builder_.Apply(Op::kAnd, offsets_, bytes_ - 1);
  const Value is_odd = builder_.Apply(Op::kLess, Value::U32(0), rest);
  return builder_.Apply(Op::kXor, builder_.InAnyLane(is_odd), Value::Bool(true));
}

void ScatteredAccess::StorePointers(llvm::Value* table) {
  const unsigned lanes = builder_.geometry.chunk_lanes;
  for (const auto& [chunk, offsets] : llvm::enumerate(builder_.Chunks(offsets_))) {
    ir_.CreateAlignedStore(ir_.CreateGEP(ir_.getInt8Ty(), host_, offsets),
                           builder_.At(table, chunk * lanes * sizeof(void*)), llvm::Align(8));
  }
}

void ScatteredAccess::FetchAhead() {
  if (site_ == nullptr) return;
  llvm::Value* first = ir_.CreateZExt(builder_.Scalar(first_offset_), ir_.getInt64Ty());
  FetchRows(builder_, site_, ir_.CreatePtrAdd(host_, first), ir_.getInt64(kFetchLead),
            kFetchedAtOnce);
}

// Plain loads are as quick as the host's gather instruction, and quicker where that is microcode.
// As one piece of assembly, they also take little time to compile.
Value ScatteredAccess::Load() {
  const unsigned lanes = builder_.geometry.chunk_lanes;
  llvm::Value* row = builder_.StackBytes("offsets", 4 * builder_.geometry.wave_size);
  // Intel's cores are slow to forward from the upper half of a 64-byte store.
  for (const auto& [chunk, offsets] : llvm::enumerate(builder_.Chunks(offsets_))) {
    for (unsigned lane = 0; lane < lanes; lane += 8) {
      ir_.CreateStore(ir_.CreateShuffleVector(offsets, llvm::createSequentialMask(lane, 8, 0)),
                      builder_.At(row, 4 * (chunk * lanes + lane)), /*isVolatile=*/true);
    }
  }
  llvm::SmallVector<llvm::Type*, 4> results(lanes / 8 + 1,
                                            llvm::FixedVectorType::get(ir_.getInt32Ty(), 8));
  results.append(2, ir_.getInt64Ty());
  auto* signature =
      llvm::FunctionType::get(llvm::StructType::get(ir_.getContext(), results),
                              {ir_.getPtrTy(), ir_.getPtrTy(), ir_.getInt32Ty()}, false);
  const std::string constraints =
      std::string(lanes == 16 ? "=&x," : "") + "=&x,=&x,=&r,=&r,r,r,r,~{flags},~{memory}";
  Value::Parts parts;
  for (unsigned first = 0; first < builder_.geometry.wave_size; first += lanes) {
    llvm::CallInst* call = ir_.CreateCall(
        llvm::InlineAsm::get(signature,
                             GatherText(first, lanes, bytes_, lanes_.kind != Value::kKnown),
                             constraints, false),
        {host_, row, builder_.Scalar(builder_.Dwords(lanes_)[first / 32])});
    call->setOnlyReadsMemory();
    call->setDoesNotThrow();
    llvm::Value* chunk = ir_.CreateExtractValue(call, 0);
    parts.push_back(lanes == 8
                        ? chunk
                        : llvm::concatenateVectors(ir_, {chunk, ir_.CreateExtractValue(call, 1)}));
  }
  return builder_.Apply(Op::kAnd, builder_.Varying(pcode::kU32, std::move(parts)),
                        LowBits(8 * bytes_));
}

void ScatteredAccess::Store(llvm::ArrayRef<Value> dwords) {
  const Value::Parts offsets = builder_.Chunks(offsets_);
  const Value::Parts active = builder_.Chunks(active_);
  const auto chunks =
      llvm::map_to_vector<2>(dwords, [&](const Value& each) { return builder_.Chunks(each); });
  auto* type = llvm::FixedVectorType::get(ir_.getIntNTy(8 * bytes_), builder_.geometry.chunk_lanes);
  for (unsigned chunk = 0; chunk < offsets.size(); ++chunk) {
    Value::Parts rows;
    for (const Value::Parts& each : chunks) rows.push_back(each[chunk]);
    // Many scatters move along their buffer, as an FFT's do.
    if (site_ != nullptr) {
      llvm::Value* first = ir_.CreateExtractElement(offsets[chunk], uint64_t{0});
      Prefetch(ir_, ir_.CreateGEP(ir_.getInt8Ty(), host_, first), kPrefetchDistance,
               bytes_ * builder_.geometry.chunk_lanes);
    }
    ir_.CreateMaskedScatter(ir_.CreateBitCast(CollectFromRows(builder_, rows, bytes_), type),
                            ir_.CreateGEP(ir_.getInt8Ty(), host_, offsets[chunk]), llvm::Align(),
                            active[chunk]);
  }
}

}  // namespace wavejit::jit::x86
