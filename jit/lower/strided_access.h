#pragma once

#include <optional>

#include "jit/lower/regular_addresses.h"

namespace wavejit::jit {

// Plain host loads and stores in a regular WaveLoop, where the lanes of each run lie one step
// apart.
class StridedAccess {
 public:
  // The arguments are those of RegularAddresses::Find.
  static std::optional<StridedAccess> Try(Builder& builder, const HostSpan& span,
                                          const Value& address, const Value& added, unsigned bytes,
                                          bool stores);

  std::vector<Value> Load();
  bool CanMask() const;
  // Unless CanMask, every work-item must be active.
  void Store(llvm::ArrayRef<Value> dwords, const Value& active);

  unsigned bytes() const { return bytes_; }
  // How many accesses like this, side by side, move more quickly as one. Otherwise 1.
  unsigned FieldsToMerge() const;
  // Whether two fields of one size are likely to lie `distance` apart in every lane.
  bool SeemsToFollow(const StridedAccess& other, uint64_t distance) const;
  // The same addresses, with more bytes at each. Other accesses must have checked their bounds.
  StridedAccess Widened(unsigned bytes) const;

  // Each of these adds a test to the prologue.
  // That what seems so holds in host memory.
  void AssumeFollows(const StridedAccess& other, uint64_t distance) const;
  // That all work-items lie a whole number of strides apart.
  void AssumeOnGrid() const;
  // That no byte is in both accesses, for any two work-items.
  void AssumeApart(const StridedAccess& other) const;

 private:
  // These two must be called in the prologue.
  Value HostAddress() const;
  Value IsOnGrid() const;

  StridedAccess(Builder& builder, RegularAddresses addresses, unsigned bytes);

  bool IsPacked() const { return stride_ == bytes_; }
  // For a late step that may be the lanes' own size.
  Value TurnsOutPacked() const;
  StridedAccess Packed() const;
  std::vector<Value> LoadChunks();
  void StoreChunks(llvm::ArrayRef<Value> dwords, const Value& active);

  // The lowest address of each run in a chunk, or null for one with no work-items. The functions
  // that take one or all of them have the chunk's lanes backwards if the step is negative.
  Value::Parts Starts(unsigned chunk);
  Value::Parts EachLane(const Value::Parts& starts);
  llvm::Value* LoadPacked(const Value::Parts& starts);
  llvm::Value* LoadEachLane(const Value::Parts& starts);
  Value::Parts LoadRows(const Value::Parts& starts);
  llvm::SmallVector<unsigned, 16> InLaneOrder(unsigned count) const;
  // Without `bools`, it stores every lane.
  void StorePacked(llvm::Value* memory, const Value::Parts& starts, llvm::Value* bools);
  void StoreEachLane(const Value::Parts& rows, const Value::Parts& starts);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  RegularAddresses addresses_;
  unsigned lanes_;
  unsigned bytes_;
  // A step that only the launch knows. Lanes then go one by one in their own order, so they may
  // overlap, and `stride_` is 0.
  llvm::Value* late_step_ = nullptr;
  uint64_t stride_ = 0;
};

}  // namespace wavejit::jit
