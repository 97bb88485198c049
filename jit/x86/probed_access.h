#pragma once

#include "jit/x86/host_span.h"

namespace wavejit::jit::x86 {

// Plain host loads and stores, for when a test at run time finds that each chunk's lanes name
// consecutive addresses, a single one or near ones. The tests cover inactive lanes too, which
// usually follow the same rule.
class ProbedAccess {
 public:
  static bool Suits(unsigned bytes) { return bytes != 12; }
  ProbedAccess(Builder& builder, const HostSpan& span, const Value& address, const Value& offset,
               unsigned bytes);

  // Whether the addresses are so, and in bounds.
  llvm::Value* IsConsecutive();
  llvm::Value* IsUniform();
  // Whether each lane is at one of the dwords in two host vectors from its chunk's first lane.
  llvm::Value* IsInWindow();

  std::vector<Value> LoadConsecutive();
  std::vector<Value> LoadUniform();
  // For a dword or less. It reads all of the window.
  Value LoadFromWindow(const Value& address);
  // Stores whole dwords only in the lanes of `active`; narrower data needs every lane.
  void StoreConsecutive(llvm::ArrayRef<Value> dwords, const Value& active);

 private:
  struct AddressShape {
    llvm::Value* consecutive = nullptr;  // Within each chunk, and likewise the next two.
    llvm::Value* uniform = nullptr;
    llvm::Value* in_window = nullptr;
    llvm::Value* high = nullptr;  // The high word of every lane, in place.
    Value::Parts firsts;          // The low word of each chunk's first lane.
    llvm::Value* lowest = nullptr;
    llvm::Value* highest = nullptr;
  };

  AddressShape Measure(const Value& address);
  llvm::Value* Fits(uint64_t span);
  llvm::Value* Start(unsigned chunk);
  void PrefetchAhead(unsigned chunk);

  Builder& builder_;
  llvm::IRBuilder<>& ir_;
  unsigned bytes_;
  unsigned dwords_;
  HostSpan span_;
  AddressShape shape_;
  llvm::Value* shift_;  // From a low word to an offset in the mapping.
};

}  // namespace wavejit::jit::x86
