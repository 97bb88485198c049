#pragma once

#include "jit/x86/host_span.h"

namespace wavejit::jit::x86 {

// Gathers and scatters, for when every active lane lies in one span.
class ScatteredAccess {
 public:
  ScatteredAccess(Builder& builder, const HostSpan& span, const Value& address, const Value& offset,
                  const Value& lanes, unsigned bytes);

  Value IsInBounds();
  Value IsAligned();  // Within the span.
  void StorePointers(llvm::Value* table);
  void FetchAhead();
  // Of up to a dword. Inactive lanes read some byte of the span.
  Value Load();
  // Needs mask registers and one or two whole dwords. The last lane to name an address wins.
  void Store(llvm::ArrayRef<Value> dwords);

 private:
  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  llvm::Value* site_;
  unsigned bytes_;
  Value lanes_;
  Value active_;
  Value starts_;                  // How many offsets an access can start at.
  Value strays_ = Value::U32(0);  // Not 0 where an address has the wrong high word.
  Value offsets_;                 // From `host_`, and 0 in inactive lanes.
  Value first_offset_;
  llvm::Value* host_;
};

}  // namespace wavejit::jit::x86
