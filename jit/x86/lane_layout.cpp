#include "jit/x86/lane_layout.h"

#include "llvm/Analysis/VectorUtils.h"

namespace wavejit::jit::x86 {

llvm::FixedVectorType* MemoryType(Builder& builder, unsigned lane_bytes) {
  const unsigned element = std::min(lane_bytes, 4U);
  return llvm::FixedVectorType::get(builder.ir.getIntNTy(8 * element),
                                    builder.geometry.chunk_lanes * lane_bytes / element);
}

Value::Parts TransposeToRows(Builder& builder, Value::Parts dealt) {
  const size_t count = dealt.size();
  for (size_t rounds = count; rounds > 1; rounds /= 2) {
    const Value::Parts before = dealt;
    for (size_t i = 0; i < count / 2; ++i) {
      const auto [even, odd] = builder.Split(before[2 * i], before[2 * i + 1]);
      dealt[i] = even;
      dealt[i + count / 2] = odd;
    }
  }
  return dealt;
}

Value::Parts TransposeFromRows(Builder& builder, Value::Parts rows) {
  const size_t count = rows.size();
  for (size_t rounds = count; rounds > 1; rounds /= 2) {
    const Value::Parts before = rows;
    for (size_t i = 0; i < count / 2; ++i) {
      const auto [front, back] = builder.Join(before[i], before[i + count / 2]);
      rows[2 * i] = builder.ir.CreateBitCast(front, builder.ChunkType());
      rows[2 * i + 1] = builder.ir.CreateBitCast(back, builder.ChunkType());
    }
  }
  return rows;
}

Value::Parts DealToRows(Builder& builder, llvm::Value* memory) {
  const unsigned lanes = builder.geometry.chunk_lanes;
  const unsigned dwords =
      llvm::cast<llvm::FixedVectorType>(memory->getType())->getNumElements() / lanes;
  if (dwords == 1) return {builder.ir.CreateZExt(memory, builder.ChunkType())};
  Value::Parts dealt;
  for (unsigned row = 0; row < dwords; ++row) {
    llvm::SmallVector<int, 16> mask;
    for (unsigned i = 0; i < lanes; ++i)
      mask.push_back(static_cast<int>((i / 4 * dwords + row) * 4 + i % 4));
    dealt.push_back(builder.ir.CreateShuffleVector(memory, mask));
  }
  return TransposeToRows(builder, std::move(dealt));
}

llvm::Value* CollectFromRows(Builder& builder, Value::Parts rows, unsigned lane_bytes) {
  if (rows.size() == 1) return builder.ir.CreateTrunc(rows[0], MemoryType(builder, lane_bytes));
  const unsigned lanes = builder.geometry.chunk_lanes;
  const unsigned dwords = rows.size();
  llvm::SmallVector<int, 64> mask;
  for (unsigned i = 0; i < lanes * dwords; ++i)
    mask.push_back(static_cast<int>(i / 4 % dwords * lanes + i / 4 / dwords * 4 + i % 4));
  return builder.ir.CreateShuffleVector(
      llvm::concatenateVectors(builder.ir, TransposeFromRows(builder, std::move(rows))), mask);
}

}  // namespace wavejit::jit::x86
