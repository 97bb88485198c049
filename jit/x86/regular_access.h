#pragma once

#include <map>

#include "jit/ir/operands.h"
#include "jit/x86/builder.h"

namespace wavejit::jit::x86 {

// The fast arm of an access: host loads or stores, chosen by where the lanes are known to lie.
class RegularAccess {
 public:
  // Takes a kRegularLoad or a kRegularStore, with the host address of its base. LDS has no site.
  RegularAccess(Builder& builder, const ir::Node& node, llvm::Value* site, llvm::Value* base,
                const Value& stride);

  // It may read any byte between the lanes.
  std::vector<Value> Load();
  void Store(llvm::ArrayRef<Value> dwords, const Value& lanes);

 private:
  struct Place {
    auto operator<=>(const Place&) const = default;

    uint64_t step;
    uint64_t offset;
  };
  using Places = llvm::ArrayRef<Place>;

  Places ChunkOf(unsigned chunk) const { return Places(places_).slice(chunk * lanes_, lanes_); }
  bool AreConsecutive(Places places) const;
  llvm::Value* AddressOf(Place place, uint64_t extra = 0);
  llvm::Value* LoadAt(llvm::Type* type, Place place, uint64_t extra = 0);
  // What one register gives or takes.
  llvm::Type* PieceType() const {
    return ir_.getIntNTy(8 * std::min<unsigned>(transfer_.bytes, 4));
  }
  llvm::Value* LoadDword(Place place, uint64_t index);
  void FetchAhead();

  // Each gives a row for each dword. LoadWindow gives none if the lanes lie too far apart.
  Value::Parts LoadChunk(Places places);
  Value::Parts LoadWindow(Places places);
  llvm::Value* LoadNarrowLanes(Places places);
  Value::Parts LoadWideLanes(Places places);

  void StoreKnownLanes(llvm::ArrayRef<Value> dwords, uint64_t mask);
  void StoreWideLane(llvm::ArrayRef<llvm::Value*> dealt, unsigned lane, Place place);
  void StoreNarrowLanes(llvm::Value* row, Places places, uint64_t active);
  void StoreMasked(unsigned chunk, llvm::Value* row, llvm::Value* bools);
  void StoreLaneByLane(llvm::ArrayRef<Value> dwords, const Value& lanes);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  const unsigned lanes_;  // In a chunk.
  const ir::Transfer transfer_;
  llvm::Value* const site_;
  llvm::Value* const base_;
  llvm::Value* const stride_;
  std::vector<Place> places_;
  const uint64_t end_;  // Every step has this many bytes after it.
};

}  // namespace wavejit::jit::x86
