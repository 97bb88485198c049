#pragma once

#include <string>

#include "jit/x86/builder.h"

// Whatever rounds or passes a NaN on is a named host instruction. LLVM would otherwise swap or fold
// operands, and the NaN that came out would depend on the tier.
namespace wavejit::jit::x86 {

// As in MODE.
enum class Rounding : uint8_t { kNearestEven, kUpward, kDownward, kTowardZero };

// The host's rounding field.
unsigned HostRounding(Rounding rounding);

llvm::Value* HostInstruction(llvm::IRBuilder<>& ir, std::string text, std::string constraints,
                             llvm::Type* result, Value::Parts operands, Rounding rounding);

// From kAdd to kDivide, kFma or kSqrt, on host floats or vectors of them.
llvm::Value* HostArithmetic(Builder& builder, Op op, const Value::Parts& reals, Rounding rounding);

// a * b + c, rounded to nearest even.
llvm::Value* HostFma(llvm::IRBuilder<>& ir, llvm::Value* a, llvm::Value* b, llvm::Value* c);

}  // namespace wavejit::jit::x86
