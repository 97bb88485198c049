#pragma once

#include "jit/lower/wave_state.h"

namespace wavejit::jit {

// Host gathers and scatters of dwords, for when every active lane lies in one mapping or in LDS.
class ScatteredAccess {
 public:
  // `site` is the mapping to try; LDS needs none.
  ScatteredAccess(Builder& builder, WaveState& state, const Value& address, const Value& offset,
                  const Value& lanes, llvm::Value* site);

  Value IsInBounds();
  Value Load();
  // Needs mask registers. The last lane to name an address wins.
  void Store(const Value& dword);

 private:
  llvm::Value* Pointers(unsigned chunk);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  Value active_;
  Value inside_;
  Value offsets_;  // From `host_`, and below 2^31 where `inside_`.
  llvm::Value* host_;
};

}  // namespace wavejit::jit
