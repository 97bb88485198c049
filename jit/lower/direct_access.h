#pragma once

#include <optional>

#include "jit/lower/wave_state.h"
#include "lib/machine/memory_port.h"

namespace wavejit::jit {

// Plain host loads and stores, for when each chunk's lanes name consecutive addresses or a single
// one. The tests cover inactive lanes too, which usually follow the same rule.
class DirectAccess {
 public:
  static bool Suits(Space space, unsigned bytes) { return space != Space::kScratch && bytes != 12; }

  // `site` is the mapping to try; LDS needs none.
  DirectAccess(Builder& builder, WaveState& state, const Value& address, const Value& offset,
               unsigned bytes, llvm::Value* site);

  // Whether the addresses are so, and in bounds.
  llvm::Value* IsConsecutive();
  llvm::Value* IsUniform();

  // Whether the addresses are a progression that is consecutive unless it wraps.
  bool SeemsConsecutive() const { return seems_consecutive_; }

  std::vector<Value> LoadConsecutive();
  std::vector<Value> LoadUniform();
  // Stores whole dwords only in the lanes of `active`; narrower data needs every lane.
  void StoreConsecutive(llvm::ArrayRef<Value> dwords, const Value& active);

 private:
  AddressShape Measure(const Value& address);
  std::optional<AddressShape> Deduce(const Value& address);
  llvm::Value* Fits(uint64_t span);
  llvm::Value* Start(unsigned chunk);
  void Prefetch(unsigned chunk);
  llvm::Type* MemoryType();

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  unsigned bytes_;
  unsigned dwords_;
  bool is_lds_;
  bool seems_consecutive_ = false;
  AddressShape shape_;
  llvm::Value* host_;
  llvm::Value* size_;
  llvm::Value* shift_;  // From a low word to an offset in the mapping.
};

}  // namespace wavejit::jit
