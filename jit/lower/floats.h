#pragma once

#include "jit/lower/builder.h"

namespace wavejit::jit {

// As in MODE.
enum class Rounding : uint8_t { kNearestEven, kUpward, kDownward, kTowardZero };

// Arithmetic, comparisons and rounding to whole numbers, on f16, f32 or f64.
Value ApplyFloat(Builder& builder, Op op, llvm::ArrayRef<Value> operands, Rounding rounding);

// a * b + c on host vectors of floats, rounded to nearest even.
llvm::Value* HostFma(llvm::IRBuilder<>& ir, llvm::Value* a, llvm::Value* b, llvm::Value* c);

// To or from a float.
Value ConvertFloat(Builder& builder, const Value& value, Type to, Rounding rounding);

}  // namespace wavejit::jit
