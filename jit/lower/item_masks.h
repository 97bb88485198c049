#pragma once

#include <cstdint>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Value.h"

namespace wavejit::jit {

// Tells from how a mask was made that it has no lane outside another, whose bits are not known.
class ItemMasks {
 public:
  explicit ItemMasks(llvm::Value* items) : items_(items) {}

  bool Covers(llvm::Value* mask) { return Covers(mask, kWhole); }

 private:
  // Registers hold a mask of 64 lanes in halves.
  enum Part : uint8_t { kWhole, kLow, kHigh };

  bool Covers(llvm::Value* value, Part part);
  bool Deduce(llvm::Value* value, Part part);

  llvm::Value* items_;
  llvm::DenseMap<std::pair<llvm::Value*, unsigned>, bool> known_;
};

}  // namespace wavejit::jit
