#pragma once

#include "jit/lower/builder.h"

// Between a chunk's lanes as memory has them, one after another, and as registers do: a row for
// each dword. A lane has 1, 2, 4, 8 or 16 bytes.
namespace wavejit::jit {

llvm::FixedVectorType* MemoryType(Builder& builder, unsigned lane_bytes);
// Narrow lanes are extended with zeros.
Value::Parts DealToRows(Builder& builder, llvm::Value* memory);
llvm::Value* CollectFromRows(Builder& builder, Value::Parts rows, unsigned lane_bytes);

}  // namespace wavejit::jit
