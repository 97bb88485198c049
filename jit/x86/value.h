#pragma once

#include <memory>
#include <vector>

#include "jit/ir/function.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Value.h"

namespace wavejit::jit::x86 {

using ir::LowBits;
using pcode::Op;
using pcode::Type;

inline unsigned ContainerBits(Type type) { return ir::ContainerOf(type).bits; }
inline bool IsSigned(Type type) { return type.kind == Type::kSigned; }

// A value as host code has it. Floats are held as their bits.
struct Value {
  // An operation's result is as late in this list as its latest operand.
  enum Kind : uint8_t { kKnown, kUniform, kVarying, kArray };

  using Parts = llvm::SmallVector<llvm::Value*, 4>;

  Type type;
  Kind kind = kKnown;
  uint64_t bits = 0;  // For kKnown.
  // One scalar for kUniform. For kVarying, a host vector for each chunk of lanes; 64-bit values
  // have all the low halves, then all the high halves, as the registers do.
  Parts parts;
  std::shared_ptr<const std::vector<Value>> elements;

  static Value Known(Type type, uint64_t bits) {
    return {.type = type, .bits = bits & LowBits(ContainerBits(type))};
  }
  static Value U32(uint32_t bits) { return Known(pcode::kU32, bits); }
  static Value Bool(bool truth) { return Known(pcode::kBool, truth ? 1 : 0); }
  static Value Array(std::vector<Value> items) {
    const Type type = items.front().type.ArrayOf(items.size());
    return {.type = type,
            .kind = kArray,
            .elements = std::make_shared<const std::vector<Value>>(std::move(items))};
  }

  // The same container, read in another way.
  Value As(Type other) const {
    Value value = *this;
    value.type = other;
    return value;
  }

  bool Is(uint64_t number) const { return kind == kKnown && bits == Known(type, number).bits; }
  bool IsAllOnes() const { return Is(UINT64_MAX); }
  const Value& operator[](size_t i) const { return (*elements)[i]; }
  bool operator==(const Value&) const = default;
};

}  // namespace wavejit::jit::x86
