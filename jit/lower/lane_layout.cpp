#include "jit/lower/lane_layout.h"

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

}  // namespace

llvm::FixedVectorType* MemoryType(Builder& builder, unsigned lane_bytes) {
  const unsigned dwords = (lane_bytes + 3) / 4;
  return llvm::FixedVectorType::get(builder.ir.getIntNTy(8 * lane_bytes / dwords),
                                    builder.geometry.chunk_lanes * dwords);
}

Value::Parts DealToRows(Builder& builder, llvm::Value* memory) {
  const unsigned lanes = builder.geometry.chunk_lanes;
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
  const unsigned dwords = rows.size();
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
