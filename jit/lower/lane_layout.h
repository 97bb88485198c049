#pragma once

#include "jit/lower/builder.h"

// Between a chunk's lanes as memory has them, one after another, and as registers do: a row for
// each dword. A lane has up to 16 bytes.
namespace wavejit::jit {

llvm::FixedVectorType* MemoryType(Builder& builder, unsigned lane_bytes);
// Lanes of one or two bytes are extended with zeros. Others are padded to a power of two.
Value::Parts DealToRows(Builder& builder, llvm::Value* memory);
llvm::Value* CollectFromRows(Builder& builder, Value::Parts rows, unsigned lane_bytes);

}  // namespace wavejit::jit
