#include "jit/lower/lane_layout.h"

#include <bit>
#include <numeric>

#include "llvm/Analysis/VectorUtils.h"

namespace wavejit::jit {
namespace {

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

// Cuts each lane short, or pads it with copies of its last element. LLVM takes apart a shuffle of
// bytes whose length is no power of two, so lengths change as dwords.
llvm::Value* ResizeLanes(Builder& builder, llvm::Value* memory, unsigned from, unsigned to) {
  if (from == to) return memory;
  llvm::IRBuilder<>& ir = builder.ir;
  const unsigned lanes = builder.geometry.chunk_lanes;
  const auto with_length = [&](llvm::Value* vector, unsigned old_bytes, unsigned bytes) {
    const unsigned kept = lanes * std::min(old_bytes, bytes) / 4;
    vector = ir.CreateBitCast(vector,
                              llvm::FixedVectorType::get(ir.getInt32Ty(), lanes * old_bytes / 4));
    return ir.CreateShuffleVector(vector,
                                  llvm::createSequentialMask(0, kept, lanes * bytes / 4 - kept));
  };
  const unsigned wider = std::max(from, to);
  const unsigned element = std::gcd(from, std::gcd(to, 4U));
  llvm::SmallVector<int, 64> mask(lanes * wider / element, llvm::PoisonMaskElem);
  for (unsigned at = 0; at < lanes * to; at += element) {
    mask[at / element] = static_cast<int>((at / to * from + std::min(at % to, from - 1)) / element);
  }
  memory = ir.CreateBitCast(ir.CreateFreeze(with_length(memory, from, wider)),
                            llvm::FixedVectorType::get(ir.getIntNTy(8 * element), mask.size()));
  memory = with_length(ir.CreateShuffleVector(memory, mask), wider, to);
  return ir.CreateBitCast(memory, MemoryType(builder, to));
}

}  // namespace

llvm::FixedVectorType* MemoryType(Builder& builder, unsigned lane_bytes) {
  const unsigned element = std::gcd(lane_bytes, 4U);
  return llvm::FixedVectorType::get(builder.ir.getIntNTy(8 * element),
                                    builder.geometry.chunk_lanes * lane_bytes / element);
}

Value::Parts DealToRows(Builder& builder, llvm::Value* memory) {
  const unsigned lanes = builder.geometry.chunk_lanes;
  const unsigned lane_bytes = memory->getType()->getPrimitiveSizeInBits() / 8 / lanes;
  memory = ResizeLanes(builder, memory, lane_bytes, std::bit_ceil(lane_bytes));
  const unsigned dwords =
      llvm::cast<llvm::FixedVectorType>(memory->getType())->getNumElements() / lanes;
  if (dwords == 1) return {builder.ir.CreateZExt(memory, builder.ChunkType())};
  Value::Parts rows;
  for (unsigned i = 0; i < dwords; ++i) {
    rows.push_back(builder.ir.CreateShuffleVector(memory, DealMask(lanes, dwords, i)));
  }
  for (unsigned rounds = dwords; rounds > 1; rounds /= 2) {
    const Value::Parts before = rows;
    for (size_t i = 0; i < dwords / 2; ++i) {
      const auto [even, odd] = builder.Split(before[2 * i], before[2 * i + 1]);
      rows[i] = even;
      rows[i + dwords / 2] = odd;
    }
  }
  return rows;
}

llvm::Value* CollectFromRows(Builder& builder, Value::Parts rows, unsigned lane_bytes) {
  llvm::IRBuilder<>& ir = builder.ir;
  if (const unsigned padded = std::bit_ceil(lane_bytes); padded != lane_bytes) {
    return ResizeLanes(builder, CollectFromRows(builder, rows, padded), padded, lane_bytes);
  }
  const unsigned dwords = (lane_bytes + 3) / 4;
  rows.resize(dwords, rows.back());
  if (dwords == 1) return ir.CreateTrunc(rows[0], MemoryType(builder, lane_bytes));
  for (unsigned rounds = dwords; rounds > 1; rounds /= 2) {
    const Value::Parts before = rows;
    for (size_t i = 0; i < dwords / 2; ++i) {
      const auto [front, back] = builder.Join(before[i], before[i + dwords / 2]);
      rows[2 * i] = ir.CreateBitCast(front, builder.ChunkType());
      rows[2 * i + 1] = ir.CreateBitCast(back, builder.ChunkType());
    }
  }
  return ir.CreateShuffleVector(llvm::concatenateVectors(ir, rows),
                                CollectMask(builder.geometry.chunk_lanes, dwords));
}

}  // namespace wavejit::jit
