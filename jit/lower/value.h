#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "jit/lower/fold.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Value;
}

namespace wavejit::jit {

// A pcode value while it is being lowered. Floats are held as their bits.
struct Value {
  // An operation's result is as late in this list as its latest operand.
  enum Kind : uint8_t {
    kKnown,
    kField,  // Known when an instruction is decoded, but not the same for a whole pattern.
    kUniform,
    kVarying,
    kArray,
  };
  using Parts = llvm::SmallVector<llvm::Value*, 4>;

  Type type;
  Kind kind = kKnown;
  uint32_t step = 0;  // Of the field program, for kField.
  // For kKnown, and for kField in the instruction at hand. For kVarying it is 0 or an origin, which
  // reads of a register share until it is written.
  uint64_t bits = 0;
  // One scalar for kUniform. For kVarying, a host vector for each chunk of lanes; 64-bit values
  // have all the low halves, then all the high halves, as the registers do.
  Parts parts;
  std::shared_ptr<const std::vector<Value>> elements;

  static Value Known(Type type, uint64_t bits) {
    return {.type = type, .bits = type == pcode::kVoid ? 0 : Wrap(type, bits)};
  }
  static Value U32(uint32_t bits) { return Known(pcode::kU32, bits); }
  static Value Bool(bool truth) { return Known(pcode::kBool, truth ? 1 : 0); }
  static Value Array(std::vector<Value> items) {
    const Type type = items.front().type.ArrayOf(items.size());
    return {.type = type,
            .kind = kArray,
            .elements = std::make_shared<const std::vector<Value>>(std::move(items))};
  }

  bool Is(uint64_t number) const { return kind == kKnown && bits == Wrap(type, number); }
  bool IsAllOnes() const { return Is(UINT64_MAX); }
  // Whether both are known to be the same scalar or vector. Types and origins may differ.
  bool HasBitsOf(const Value& other) const {
    return kind == other.kind &&
           (kind == kKnown ? bits == other.bits : !parts.empty() && parts == other.parts);
  }
  const Value& operator[](size_t i) const { return (*elements)[i]; }
  bool operator==(const Value&) const = default;
};

}  // namespace wavejit::jit
