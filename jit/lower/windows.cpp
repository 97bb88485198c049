#include "jit/lower/windows.h"

#include <bit>
#include <numeric>

#include "jit/lower/lane_layout.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsX86.h"

namespace wavejit::jit {
namespace {

// The stride must be a multiple of the pieces' size, so that none straddles two dwords of a load.
llvm::Value* LoadPieces(Builder& builder, llvm::Value* start, uint64_t stride,
                        unsigned piece_bytes) {
  llvm::IRBuilder<>& ir = builder.ir;
  const unsigned lanes = builder.geometry.chunk_lanes;
  if (stride == piece_bytes) {
    return DealToRows(
        builder, ir.CreateAlignedLoad(MemoryType(builder, piece_bytes), start, llvm::Align()))[0];
  }
  const uint64_t window = stride * (lanes - 1) + piece_bytes;
  const uint64_t load_bytes = std::min<uint64_t>(std::bit_floor(window), uint64_t{4} * lanes);
  const unsigned load_dwords = load_bytes / 4;
  llvm::Value* pieces = llvm::PoisonValue::get(builder.ChunkType());
  llvm::SmallVector<uint32_t, 16> shifts;
  for (uint64_t next = 0; next < window; next += load_bytes) {
    // The last load overlaps the one before, so as to end with the window.
    const uint64_t at = std::min(next, window - load_bytes);
    llvm::Value* loaded =
        ir.CreateAlignedLoad(llvm::FixedVectorType::get(ir.getInt32Ty(), load_dwords),
                             builder.At(start, at), llvm::Align());
    loaded = ir.CreateShuffleVector(
        loaded, llvm::createSequentialMask(0, load_dwords, lanes - load_dwords));
    llvm::SmallVector<int, 16> mask = llvm::createSequentialMask(0, lanes, 0);
    for (size_t lane = shifts.size(); lane < lanes && lane * stride < at + load_bytes; ++lane) {
      mask[lane] = static_cast<int>(lanes + (lane * stride - at) / 4);
      shifts.push_back((lane * stride - at) % 4 * 8);
    }
    pieces = ir.CreateShuffleVector(pieces, loaded, mask);
  }
  if (piece_bytes == 4) return pieces;
  return ir.CreateAnd(ir.CreateLShr(pieces, llvm::ConstantDataVector::get(ir.getContext(), shifts)),
                      LowBits(8 * piece_bytes));
}

llvm::Value* LoadRow(Builder& builder, llvm::Value* start, uint64_t stride, unsigned bytes) {
  llvm::IRBuilder<>& ir = builder.ir;
  if (stride == 0) {
    llvm::Value* shared = ir.CreateAlignedLoad(ir.getIntNTy(8 * bytes), start, llvm::Align());
    return ir.CreateVectorSplat(builder.geometry.chunk_lanes,
                                ir.CreateZExt(shared, ir.getInt32Ty()));
  }
  const unsigned piece_bytes = std::gcd(stride, bytes);
  llvm::Value* row = LoadPieces(builder, start, stride, piece_bytes);
  for (uint64_t at = piece_bytes; at < bytes; at += piece_bytes) {
    llvm::Value* pieces = LoadPieces(builder, builder.At(start, at), stride, piece_bytes);
    row = ir.CreateOr(row, ir.CreateShl(pieces, 8 * at));
  }
  return row;
}

// Gives `count` bools, with those from `first_lane` on at the bits of `places`.
llvm::Value* Deposit(llvm::IRBuilder<>& ir, llvm::Value* bools, unsigned first_lane,
                     uint64_t places, unsigned count) {
  // LLVM 22 crashes on a mask that is a cast of a constant.
  if (const auto* known = llvm::dyn_cast<llvm::Constant>(bools)) {
    llvm::SmallVector<llvm::Constant*, 64> mask(count, ir.getFalse());
    for (; places != 0; places &= places - 1) {
      mask[std::countr_zero(places)] = known->getAggregateElement(first_lane++);
    }
    return llvm::ConstantVector::get(mask);
  }
  llvm::Value* bits = ir.CreateZExt(ir.CreateBitCast(bools, ir.getInt16Ty()), ir.getInt64Ty());
  bits = ir.CreateIntrinsic(llvm::Intrinsic::x86_bmi_pdep_64,
                            {ir.CreateLShr(bits, first_lane), ir.getInt64(places)});
  return ir.CreateBitCast(ir.CreateTrunc(bits, ir.getIntNTy(count)),
                          llvm::FixedVectorType::get(ir.getInt1Ty(), count));
}

void StoreRow(Builder& builder, llvm::Value* row, llvm::Value* start, uint64_t stride,
              unsigned bytes, llvm::Value* bools) {
  llvm::IRBuilder<>& ir = builder.ir;
  const uint64_t lanes = builder.geometry.chunk_lanes;
  const uint64_t gap = stride / bytes;
  const uint64_t in_vector = 4 * lanes / bytes;
  llvm::Value* elements = ir.CreateTrunc(row, MemoryType(builder, bytes));
  for (uint64_t first = 0; first <= gap * (lanes - 1); first += in_vector) {
    llvm::SmallVector<int, 64> sources;
    uint64_t places = 0;
    for (uint64_t i = 0; i < in_vector; ++i) {
      const uint64_t lane = (first + i) / gap;
      sources.push_back(static_cast<int>(std::min(lane, lanes - 1)));
      if ((first + i) % gap == 0 && lane < lanes) places |= uint64_t{1} << i;
    }
    llvm::Value* mask = Deposit(ir, bools, llvm::divideCeil(first, gap), places, in_vector);
    ir.CreateMaskedStore(ir.CreateShuffleVector(elements, sources),
                         builder.At(start, bytes * first), llvm::Align(), mask);
  }
}

}  // namespace

Value::Parts LoadWindow(Builder& builder, llvm::Value* start, uint64_t stride, unsigned bytes) {
  Value::Parts rows;
  for (unsigned at = 0; at < bytes; at += 4) {
    rows.push_back(LoadRow(builder, builder.At(start, at), stride, std::min(bytes, 4U)));
  }
  return rows;
}

void StoreWindow(Builder& builder, llvm::ArrayRef<llvm::Value*> rows, llvm::Value* start,
                 uint64_t stride, unsigned bytes, llvm::Value* bools) {
  for (const auto& [i, row] : llvm::enumerate(rows)) {
    StoreRow(builder, row, builder.At(start, 4 * i), stride, std::min(bytes, 4U), bools);
  }
}

}  // namespace wavejit::jit
