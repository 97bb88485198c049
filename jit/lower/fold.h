#pragma once

#include <cstdint>

#include "lib/pcode/tree.h"

// Integer arithmetic on values that are known while lowering. A value lives in a container of 1, 32
// or 64 bits, which a narrower type fills with its sign or with zeros.
namespace wavejit::jit {

using pcode::Op;
using pcode::Type;

inline unsigned ContainerBits(Type type) {
  if (type == pcode::kBool) return 1;
  return type.bits <= 32 ? 32 : 64;
}

inline bool IsSigned(Type type) { return type.kind == Type::kSigned; }
inline uint64_t LowBits(unsigned count) { return UINT64_MAX >> (64 - count); }

// Puts the low bits of `bits` into the type's container.
uint64_t Wrap(Type type, uint64_t bits);

struct Operation {
  Op op;
  Type operand;  // The type of the first.
  Type result;

  bool operator==(const Operation&) const = default;
};

// kConvert takes a float as its bits.
uint64_t Fold(Operation operation, uint64_t a, uint64_t b, uint64_t c);

}  // namespace wavejit::jit
