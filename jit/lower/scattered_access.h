#pragma once

#include "jit/lower/host_span.h"

namespace wavejit::jit {

// Host gathers and scatters of up to a dword, for when every active lane lies in one span.
class ScatteredAccess {
 public:
  ScatteredAccess(Builder& builder, const HostSpan& span, const Value& address, const Value& offset,
                  const Value& lanes, unsigned bytes);

  Value IsInBounds();
  Value Load();
  // Needs mask registers and whole dwords. The last lane to name an address wins.
  void Store(const Value& dword);

 private:
  llvm::Value* Pointers(llvm::Value* offsets);
  Value Gather(const Value& offsets);
  void FetchAhead();

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  llvm::Value* site_;
  unsigned bytes_;
  Value active_;
  Value dword_starts_;  // How many offsets a whole dword can start at.
  Value inside_;
  Value offsets_;  // From `host_`, and below 2^31 where `inside_`.
  llvm::Value* host_;
};

}  // namespace wavejit::jit
