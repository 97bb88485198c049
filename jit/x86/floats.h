#pragma once

#include "jit/x86/host_floats.h"

namespace wavejit::jit::x86 {

// Arithmetic, comparisons and rounding to whole numbers, on f16, f32 or f64.
Value ApplyFloat(Builder& builder, Op op, llvm::ArrayRef<Value> operands, Rounding rounding);

// To or from a float.
Value ConvertFloat(Builder& builder, const Value& value, Type to, Rounding rounding);

}  // namespace wavejit::jit::x86
