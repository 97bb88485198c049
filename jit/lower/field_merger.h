#pragma once

#include <vector>

#include "jit/lower/strided_access.h"

namespace wavejit::jit {

// A compiler leaves a structure's fields as separate accesses if it cannot rule out an overlap.
// A WaveLoop's prologue can, so all the fields of a small structure, or four neighbouring dwords of
// a larger one, move as one access.
class FieldMerger {
 public:
  explicit FieldMerger(Builder& builder) : builder_(builder), ir_(builder.ir) {}

  // As the access's own, but some get their code only from Flush. A narrow field is loaded with
  // any bits above it, and stored from a dword that has none.
  std::vector<Value> Load(StridedAccess access);
  // `lanes` is a mask.
  void Store(StridedAccess access, llvm::ArrayRef<Value> dwords, const Value& lanes);
  // Emits the accesses so far, with any tests that their merging needs.
  void Flush();
  // Flushes. The values that Load gave must not be used afterwards.
  void Finish();

 private:
  using Group = llvm::SmallVector<size_t, 4>;  // Indices of entries, by ascending offset.

  struct Entry {
    StridedAccess access;
    bool stores;
    Value lanes;
    llvm::Instruction* place;  // Code for it goes before this.
    bool waits;                // For its code.
    Value dword;               // What it stores, or stand-ins for what it loads.
    size_t turn;               // The index of the entry at whose place it happens.
  };

  Entry& Note(StridedAccess access, bool stores, const Value& lanes);
  std::optional<Group> FindGroup(size_t first) const;
  size_t TurnOf(const Group& group) const;
  bool PassesItsOwnField(size_t index, size_t turn) const;
  void Merge(const Group& group);
  void Emit(StridedAccess access, llvm::ArrayRef<size_t> fields, size_t turn);
  Value Active(const Entry& entry);
  void AssumeOrderIsUnseen();

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  std::vector<Entry> entries_;
  std::vector<std::pair<llvm::Value*, llvm::Value*>> loaded_;  // By stand-in.
};

}  // namespace wavejit::jit
