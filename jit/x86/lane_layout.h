#pragma once

#include "jit/x86/builder.h"

namespace wavejit::jit::x86 {

// Between a chunk's lanes as memory has them, one after another, and as registers do: a row for
// each dword. A lane has 1, 2, 4, 8 or 16 bytes.

llvm::FixedVectorType* MemoryType(Builder& builder, unsigned lane_bytes);

// Lanes of one or two bytes are extended with zeros.
Value::Parts DealToRows(Builder& builder, llvm::Value* memory);
llvm::Value* CollectFromRows(Builder& builder, Value::Parts rows, unsigned lane_bytes);

// The same, for memory that has been dealt to as many vectors as there are rows, 16 bytes at a
// time. That leaves only shuffles within 128 bits.
Value::Parts TransposeToRows(Builder& builder, Value::Parts dealt);
Value::Parts TransposeFromRows(Builder& builder, Value::Parts rows);

}  // namespace wavejit::jit::x86
