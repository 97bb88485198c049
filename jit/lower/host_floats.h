#pragma once

#include <string>

#include "jit/lower/builder.h"

// Whatever rounds or passes a NaN on is a named host instruction. LLVM would otherwise swap or fold
// operands, and the NaN that came out would depend on the tier.
namespace wavejit::jit {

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

// What the instruction computes, if it is a call that Builder::defers_floats left.
std::optional<Op> DeferredOp(const llvm::Instruction& instruction);
// Gives the calls that Builder::defers_floats left their host instructions.
void ResolveDeferredFloats(llvm::Function& function, const Geometry& geometry);

}  // namespace wavejit::jit
