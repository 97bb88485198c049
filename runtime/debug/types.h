#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "lib/machine/memory_port.h"
#include "lib/support/element_type.h"
#include "llvm/DebugInfo/DWARF/DWARFDie.h"

namespace wavejit::debug {

struct Type {
  enum Kind : uint8_t { kUnknown, kNumber, kPointer, kArray, kStruct };
  struct Member {
    std::string name;  // A base class has none, nor has an anonymous union.
    uint64_t offset;
    const Type* type;
  };

  Kind kind = kUnknown;
  uint64_t size = 0;
  const ElementType* number = nullptr;
  const Type* element = nullptr;  // Of an array, or of a pointer that has no `pointer`.
  uint64_t count = 0;
  std::vector<Member> members;
  llvm::DWARFDie pointer;  // What it points at is read when it is wanted.
  Space space = Space::kFlat;
  bool is_reference = false;
};

// Makes types, which live as long as it does.
class Types {
 public:
  // The type that a variable, a member or another type names.
  const Type* Of(llvm::DWARFDie owner, unsigned depth = 0);
  const Type* Number(const ElementType* number);
  const Type* Number(const char* name) { return Number(FindElementType(name)); }
  const Type* PointerTo(const Type* element, Space space = Space::kFlat);
  const Type* ArrayOf(const Type* element, uint64_t count);
  const Type* PointeeOf(const Type& pointer);
  const Type* Keep(Type type) { return &types_.emplace_back(std::move(type)); }

 private:
  const Type* Read(llvm::DWARFDie die, unsigned depth);
  const Type* ReadStruct(llvm::DWARFDie die, uint64_t size, unsigned depth);

  std::deque<Type> types_;
  std::map<uint64_t, const Type*> by_offset_;
};

}  // namespace wavejit::debug
