// A value as its scalar parts. A part is an i1, i32, i64 or float. A pointer, half or double is
// an integer of its bits, and an integer of another width fills the next of these with zeros.
#pragma once

#include "compiler/support.h"

namespace wavejit::compiler {

struct Part {
  Type* type;       // What holds it.
  unsigned bits;    // Its own width.
  uint64_t offset;  // In memory, in bits.
};

// Refuses a type that registers cannot hold.
std::vector<Part> PartsOf(Type* type, const llvm::DataLayout& layout);

// Extends the low `bits` of a part through it.
Value* ZeroExtendPart(Builder& b, Value* part, unsigned bits);
Value* SignExtendPart(Builder& b, Value* part, unsigned bits);
// Converts an integer that is already extended through its type.
Value* ToPart(Builder& b, Value* integer, const Part& part, bool has_sign = false);

// Between parts and the 32-bit words that memory would hold.
Values Pack(Builder& b, Type* type, const Values& parts);
Values Unpack(Builder& b, Type* type, const Values& words);

}  // namespace wavejit::compiler
