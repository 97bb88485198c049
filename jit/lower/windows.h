#pragma once

#include "jit/lower/builder.h"

namespace wavejit::jit {

// Up to this stride, it is quicker to move all the memory that a chunk spans and to shuffle it.
inline constexpr uint64_t kMaxWindowStride = 16;

inline bool CanLoadWindow(uint64_t stride, unsigned bytes) {
  return stride <= kMaxWindowStride && (bytes <= 4 || stride % 4 == 0);
}

inline bool CanStoreWindow(const Builder& builder, uint64_t stride, unsigned bytes) {
  return builder.HasMaskRegisters() && bytes <= stride && stride <= kMaxWindowStride &&
         stride % std::min(bytes, 4U) == 0;
}

// Gives a row for each dword of a chunk's lanes, which lie `stride` apart from `start` upwards.
Value::Parts LoadWindow(Builder& builder, llvm::Value* start, uint64_t stride, unsigned bytes);
// Stores the lanes whose bools are set, and no other byte.
void StoreWindow(Builder& builder, llvm::ArrayRef<llvm::Value*> rows, llvm::Value* start,
                 uint64_t stride, unsigned bytes, llvm::Value* bools);

}  // namespace wavejit::jit
