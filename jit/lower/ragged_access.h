#pragma once

#include "jit/lower/regular_addresses.h"

namespace wavejit::jit {

// Host loads and stores in a ragged WaveLoop, one for each piece of each chunk. The lanes of a
// piece must lie close together. A load that no mask suits takes them as if they filled the chunk.
class RaggedAccess {
 public:
  // The arguments are those of RegularAddresses::Find.
  static std::optional<RaggedAccess> Try(Builder& builder, const HostSpan& span,
                                         const Value& address, const Value& added, unsigned bytes,
                                         bool stores);

  std::vector<Value> Load();
  // `lanes` must all stand for work-items.
  void Store(llvm::ArrayRef<Value> dwords, const Value& lanes);

 private:
  RaggedAccess(Builder& builder, RegularAddresses addresses, unsigned bytes);

  // The lowest address that the chunk would have if the piece filled it.
  llvm::Value* Start(unsigned chunk, unsigned piece);
  // A bit for each element of the chunk as memory has it.
  llvm::Value* MemoryMask(llvm::Value* bools);
  Value::Parts LoadPacked(unsigned chunk, llvm::ArrayRef<Value::Parts> bools);
  Value::Parts LoadWindows(unsigned chunk, llvm::ArrayRef<Value::Parts> bools);
  // For each piece, its lanes among these.
  std::vector<Value::Parts> BoolsOfPieces(const Value& lanes);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  WaveLoop& loop_;
  RegularAddresses addresses_;
  unsigned bytes_;
  unsigned dwords_;
  uint64_t stride_;
};

}  // namespace wavejit::jit
