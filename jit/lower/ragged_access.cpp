#include "jit/lower/ragged_access.h"

#include <bit>

#include "jit/lower/lane_layout.h"
#include "jit/lower/windows.h"
#include "llvm/Analysis/VectorUtils.h"

namespace wavejit::jit {
namespace {

bool CanMask(const Builder& builder, uint64_t stride, unsigned bytes) {
  return stride == bytes && std::has_single_bit(bytes) &&
         (bytes >= 4 || builder.HasMaskRegisters());
}

}  // namespace

RaggedAccess::RaggedAccess(Builder& builder, RegularAddresses addresses, unsigned bytes)
    : builder_(builder),
      ir_(builder.ir),
      loop_(*builder.loop),
      addresses_(std::move(addresses)),
      bytes_(bytes),
      dwords_((bytes + 3) / 4),
      stride_(StrideOf(addresses_.step)) {}

std::optional<RaggedAccess> RaggedAccess::Try(Builder& builder, const HostSpan& span,
                                              const Value& address, const Value& added,
                                              unsigned bytes, bool stores) {
  const auto margin = [&](const Value& step) -> std::optional<uint64_t> {
    if (step.kind != Value::kKnown) return std::nullopt;
    const uint64_t stride = StrideOf(step);
    if (CanMask(builder, stride, bytes)) return 0;
    if (stores && CanStoreWindow(builder, stride, bytes)) return 0;
    // LDS is seldom larger than its arrays.
    if (stores || !CanLoadWindow(stride, bytes) || (span.is_lds() && stride != 0)) {
      return std::nullopt;
    }
    return stride * (builder.geometry.chunk_lanes - 1);
  };
  auto addresses = RegularAddresses::Find(builder, span, address, added, bytes, margin);
  if (!addresses) return std::nullopt;
  return RaggedAccess(builder, *std::move(addresses), bytes);
}

llvm::Value* RaggedAccess::Start(unsigned chunk, unsigned piece) {
  const int64_t lanes = builder_.geometry.chunk_lanes;
  llvm::Value* start = addresses_.Of(builder_, [&](unsigned row) {
    return builder_.Resize(loop_.OriginOfPiece(chunk, piece, row), pcode::kI64);
  });
  if (addresses_.descends()) start = ir_.CreatePtrAdd(start, ir_.getInt64((1 - lanes) * stride_));
  if (addresses_.prefetches) {
    Prefetch(ir_, start, addresses_.descends() ? -kPrefetchDistance : kPrefetchDistance,
             lanes * stride_);
  }
  return start;
}

llvm::Value* RaggedAccess::MemoryMask(llvm::Value* bools) {
  llvm::Value* mask = addresses_.Reorder(ir_, bools);
  if (dwords_ != 1) {
    mask = ir_.CreateShuffleVector(
        mask, llvm::createReplicatedMask(dwords_, builder_.geometry.chunk_lanes));
  }
  return builder_.HasMaskRegisters() ? mask : ir_.CreateIsNeg(mask);
}

std::vector<Value::Parts> RaggedAccess::BoolsOfPieces(const Value& lanes) {
  std::vector<Value::Parts> bools;
  for (unsigned piece = 0; piece < loop_.shape().pieces; ++piece) {
    Value mask = lanes;
    if (loop_.shape().pieces != 1) {
      mask = loop_.LanesOfPiece(piece);
      if (!loop_.IsEveryItem(lanes)) mask = builder_.Apply(Op::kAnd, mask, lanes);
    }
    bools.push_back(builder_.Chunks(builder_.LaneBit(mask)));
  }
  return bools;
}

Value::Parts RaggedAccess::LoadPacked(unsigned chunk, llvm::ArrayRef<Value::Parts> bools) {
  llvm::Type* type = MemoryType(builder_, bytes_);
  llvm::Value* zeros = llvm::Constant::getNullValue(type);
  llvm::Value* memory = nullptr;
  for (const auto& [piece, its_bools] : llvm::enumerate(bools)) {
    llvm::Value* start = Start(chunk, piece);
    llvm::Value* loaded =
        ir_.CreateMaskedLoad(type, start, llvm::Align(), MemoryMask(its_bools[chunk]), zeros);
    memory = memory == nullptr ? loaded : ir_.CreateOr(memory, loaded);
  }
  Value::Parts rows = DealToRows(builder_, memory);
  for (llvm::Value*& row : rows) row = addresses_.Reorder(ir_, row);
  return rows;
}

Value::Parts RaggedAccess::LoadWindows(unsigned chunk, llvm::ArrayRef<Value::Parts> bools) {
  Value::Parts rows(dwords_);
  for (const auto& [piece, its_bools] : llvm::enumerate(bools)) {
    const Value::Parts window = LoadWindow(builder_, Start(chunk, piece), stride_, bytes_);
    for (auto [row, loaded] : llvm::zip(rows, window)) {
      row = piece == 0 ? addresses_.Reorder(ir_, loaded)
                       : builder_.Blend(its_bools[chunk], addresses_.Reorder(ir_, loaded), row);
    }
  }
  return rows;
}

std::vector<Value> RaggedAccess::Load() {
  const std::vector<Value::Parts> bools = BoolsOfPieces(loop_.FirstExec());
  std::vector<Value> dwords(dwords_, {.type = pcode::kU32, .kind = Value::kVarying});
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    const Value::Parts rows =
        CanMask(builder_, stride_, bytes_) ? LoadPacked(chunk, bools) : LoadWindows(chunk, bools);
    for (unsigned i = 0; i < dwords_; ++i) dwords[i].parts.push_back(rows[i]);
  }
  return dwords;
}

// Pieces may overlap in memory, so they go in the order of their lanes.
void RaggedAccess::Store(llvm::ArrayRef<Value> dwords, const Value& lanes) {
  const std::vector<Value::Parts> bools = BoolsOfPieces(lanes);
  for (unsigned chunk = 0; chunk < builder_.geometry.chunks(); ++chunk) {
    Value::Parts rows;
    for (const Value& dword : dwords)
      rows.push_back(addresses_.Reorder(ir_, builder_.Chunks(dword)[chunk]));
    for (const auto& [piece, its_bools] : llvm::enumerate(bools)) {
      llvm::Value* start = Start(chunk, piece);
      if (CanMask(builder_, stride_, bytes_)) {
        llvm::Value* memory = CollectFromRows(builder_, rows, bytes_);
        ir_.CreateMaskedStore(memory, start, llvm::Align(), MemoryMask(its_bools[chunk]));
      } else {
        StoreWindow(builder_, rows, start, stride_, bytes_,
                    addresses_.Reorder(ir_, its_bools[chunk]));
      }
    }
  }
}

}  // namespace wavejit::jit
