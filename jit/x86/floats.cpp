#include "jit/x86/floats.h"

#include <cmath>
#include <string>

namespace wavejit::jit::x86 {
namespace {

using Scalars = Builder::Scalars;
using pcode::kF16;
using pcode::kF32;
using pcode::kF64;

llvm::Type* WithElement(llvm::Value* like, llvm::Type* element) {
  return like->getType()->getWithNewType(element);
}

llvm::Value* AsFloat(llvm::IRBuilder<>& ir, llvm::Value* bits) {
  const bool wide = bits->getType()->getScalarSizeInBits() == 64;
  return ir.CreateBitCast(bits, WithElement(bits, wide ? ir.getDoubleTy() : ir.getFloatTy()));
}

llvm::Value* AsBits(llvm::IRBuilder<>& ir, llvm::Value* real) {
  return ir.CreateBitCast(real,
                          WithElement(real, ir.getIntNTy(real->getType()->getScalarSizeInBits())));
}

Value Arithmetic(Builder& builder, Op op, llvm::ArrayRef<Value> operands, Rounding rounding) {
  const auto emit = [&](Scalars x) {
    Value::Parts reals;
    for (llvm::Value* bits : x) reals.push_back(AsFloat(builder.ir, bits));
    return AsBits(builder.ir, HostArithmetic(builder, op, reals, rounding));
  };
  return builder.Map(operands.front().type, operands, emit);
}

Value Compare(Builder& builder, llvm::CmpInst::Predicate predicate, const Value& a,
              const Value& b) {
  return builder.Map(pcode::kBool, {a, b}, [&](Scalars x) {
    return builder.ir.CreateFCmp(predicate, AsFloat(builder.ir, x[0]), AsFloat(builder.ir, x[1]));
  });
}

Value Widen(Builder& builder, const Value& value) {
  llvm::IRBuilder<>& ir = builder.ir;
  const bool half = value.type == kF16;
  const auto emit = [&](Scalars x) {
    llvm::Value* bits = ir.CreateTrunc(x[0], WithElement(x[0], ir.getIntNTy(value.type.bits)));
    llvm::Value* narrow =
        ir.CreateBitCast(bits, WithElement(bits, half ? ir.getHalfTy() : ir.getFloatTy()));
    return AsBits(
        ir, ir.CreateFPExt(narrow, WithElement(bits, half ? ir.getFloatTy() : ir.getDoubleTy())));
  };
  return builder.Map(half ? kF32 : kF64, {value}, emit);
}

Value Narrow(Builder& builder, const Value& value, Rounding rounding) {
  llvm::IRBuilder<>& ir = builder.ir;
  const Type to = value.type == kF32 ? kF16 : kF32;
  const auto emit = [&](Scalars x) {
    llvm::Type* narrow = WithElement(x[0], ir.getIntNTy(to.bits));
    llvm::Value* real = AsFloat(ir, x[0]);
    llvm::Value* bits =
        to == kF16 ? HostInstruction(
                         ir, "vcvtps2ph $$" + std::to_string(HostRounding(rounding)) + ", $1, $0",
                         "=v,v", narrow, {real}, Rounding::kNearestEven)
                   : HostInstruction(ir, "vcvtpd2ps $1, $0", "=v,v", narrow, {real}, rounding);
    return ir.CreateZExt(bits, x[0]->getType());
  };
  return builder.Map(to, {value}, emit, /*vectors_only=*/true);
}

// Turns an f32 that was rounded to nearest into the odd one of the two around the exact value,
// which can then be rounded to f16 with no double rounding.
Value RoundedToOdd(Builder& builder, const Value& nearest, const Value& inexact,
                   const Value& too_large) {
  const Value bits = builder.Resize(nearest, pcode::kU32);
  const Value truncated =
      builder.Apply(Op::kSubtract, bits, builder.Resize(too_large, pcode::kU32));
  return builder.Resize(builder.Select(inexact, builder.Apply(Op::kOr, truncated, 1), bits), kF32);
}

// The product of two halves is exact in f32, and Knuth's two-sum gives the error of the sum. Unlike
// the host's fma, two steps put an invalid product's NaN before the addend's.
Value HalfFma(Builder& builder, llvm::ArrayRef<Value> x, Rounding rounding) {
  const auto apply = [&](Op op, llvm::ArrayRef<Value> operands) {
    return Arithmetic(builder, op, operands, Rounding::kNearestEven);
  };
  const Value product = apply(Op::kMultiply, {x[0], x[1]});
  Value sum = Arithmetic(builder, Op::kAdd, {product, x[2]}, rounding);
  if (rounding != Rounding::kNearestEven) return sum;
  const Value addend = apply(Op::kSubtract, {sum, product});
  const Value error =
      apply(Op::kAdd, {apply(Op::kSubtract, {product, apply(Op::kSubtract, {sum, addend})}),
                       apply(Op::kSubtract, {x[2], addend})});
  const Value signs =
      builder.Apply(Op::kXor, builder.Resize(sum, pcode::kI32), builder.Resize(error, pcode::kI32));
  return RoundedToOdd(builder, sum,
                      Compare(builder, llvm::CmpInst::FCMP_ONE, error, Value::Known(kF32, 0)),
                      builder.Apply(Op::kLess, signs, 0));
}

Value DoubleToHalf(Builder& builder, const Value& value, Rounding rounding) {
  Value single = Narrow(builder, value, rounding);
  if (rounding == Rounding::kNearestEven) {
    const Value back = Widen(builder, single);
    const Value too_large = builder.Apply(Op::kLess, builder.Resize(value, pcode::kU64),
                                          builder.Resize(back, pcode::kU64));
    single = RoundedToOdd(builder, single, Compare(builder, llvm::CmpInst::FCMP_ONE, value, back),
                          too_large);
  }
  return Narrow(builder, single, rounding);
}

Value ToBrainFloat(Builder& builder, const Value& value) {
  const Value bits = builder.Resize(value, pcode::kU32);
  const Value top = builder.Apply(Op::kShiftRight, bits, 16);
  const Value bias = builder.Apply(Op::kAdd, builder.Apply(Op::kAnd, top, 1), 0x7fff);
  const Value rounded = builder.Apply(Op::kShiftRight, builder.Apply(Op::kAdd, bits, bias), 16);
  const Value is_nan = Compare(builder, llvm::CmpInst::FCMP_UNO, value, value);
  return builder.Resize(builder.Select(is_nan, builder.Apply(Op::kOr, top, 0x40), rounded),
                        pcode::kBf16);
}

Value FromInteger(Builder& builder, const Value& value, Type to, Rounding rounding) {
  if (to == kF16) return Narrow(builder, FromInteger(builder, value, kF32, rounding), rounding);
  const bool exact = value.type.bits <= (to == kF32 ? 24 : 32);
  if (!exact && rounding != Rounding::kNearestEven) {
    if (to == kF32) return Narrow(builder, FromInteger(builder, value, kF64, rounding), rounding);
    const Value high = builder.Resize(builder.Half(value, 1), {value.type.kind, 32});
    return Arithmetic(builder, Op::kFma,
                      {FromInteger(builder, high, kF64, rounding),
                       Value::Known(kF64, std::bit_cast<uint64_t>(0x1p32)),
                       FromInteger(builder, builder.Half(value, 0), kF64, rounding)},
                      rounding);
  }
  llvm::IRBuilder<>& ir = builder.ir;
  const Value whole = value.type.bits < 32 ? builder.Resize(value, pcode::kI32) : value;
  return builder.Map(to, {whole}, [&](Scalars x) {
    llvm::Value* number = ir.CreateTrunc(x[0], WithElement(x[0], builder.ContainerOf(whole.type)));
    llvm::Type* real = WithElement(x[0], to == kF32 ? ir.getFloatTy() : ir.getDoubleTy());
    llvm::Value* result =
        IsSigned(whole.type) ? ir.CreateSIToFP(number, real) : ir.CreateUIToFP(number, real);
    return ir.CreateZExt(AsBits(ir, result), x[0]->getType());
  });
}

Value ToInteger(Builder& builder, const Value& value, Type to) {
  if (value.type == kF16 || (value.type == kF32 && to.bits == 64)) {
    return ToInteger(builder, Widen(builder, value), to);
  }
  llvm::IRBuilder<>& ir = builder.ir;
  const int magnitude_bits = IsSigned(to) ? to.bits - 1 : to.bits;
  const double limit = std::ldexp(1, magnitude_bits);
  return builder.Map(to, {value}, [&](Scalars x) {
    llvm::Value* real = AsFloat(ir, x[0]);
    const auto constant = [&](double number) {
      return llvm::ConstantFP::get(real->getType(), number);
    };
    llvm::Value* lowest = constant(IsSigned(to) ? -limit : 0);
    llvm::Value* raised = ir.CreateSelect(ir.CreateFCmpOGT(real, lowest), real, lowest);
    llvm::Type* integer = WithElement(real, builder.ContainerOf(to));
    llvm::Value* number = IsSigned(to) || to.bits < 32 ? ir.CreateFPToSI(raised, integer)
                                                       : ir.CreateFPToUI(raised, integer);
    number = ir.CreateSelect(ir.CreateFCmpOGE(real, constant(limit)),
                             llvm::ConstantInt::get(x[0]->getType(), LowBits(magnitude_bits)),
                             ir.CreateZExt(number, x[0]->getType()));
    if (!IsSigned(to)) return number;
    return ir.CreateSelect(ir.CreateFCmpORD(real, real), number,
                           llvm::Constant::getNullValue(number->getType()));
  });
}

Value ToWhole(Builder& builder, llvm::Intrinsic::ID intrinsic, const Value& value) {
  return builder.Map(value.type, {value}, [&](Scalars x) {
    return AsBits(builder.ir,
                  builder.ir.CreateUnaryIntrinsic(intrinsic, AsFloat(builder.ir, x[0])));
  });
}

}  // namespace

Value ApplyFloat(Builder& builder, Op op, llvm::ArrayRef<Value> operands, Rounding rounding) {
  const Value& a = operands.front();
  if (a.type.bits == 16) {
    // Apart from fma, f32 has enough spare bits that rounding twice does no harm.
    llvm::SmallVector<Value, 3> singles;
    for (const Value& half : operands)
      singles.push_back(ConvertFloat(builder, half, kF32, rounding));
    const Value result = op == Op::kFma ? HalfFma(builder, singles, rounding)
                                        : ApplyFloat(builder, op, singles, rounding);
    return result.type == kF32 ? ConvertFloat(builder, result, a.type, rounding) : result;
  }
  switch (op) {
    case Op::kEqual:
      return Compare(builder, llvm::CmpInst::FCMP_OEQ, a, operands[1]);
    case Op::kNotEqual:
      return Compare(builder, llvm::CmpInst::FCMP_UNE, a, operands[1]);
    case Op::kLess:
      return Compare(builder, llvm::CmpInst::FCMP_OLT, a, operands[1]);
    case Op::kLessOrEqual:
      return Compare(builder, llvm::CmpInst::FCMP_OLE, a, operands[1]);
    case Op::kFloor:
      return ToWhole(builder, llvm::Intrinsic::floor, a);
    case Op::kCeil:
      return ToWhole(builder, llvm::Intrinsic::ceil, a);
    case Op::kTrunc:
      return ToWhole(builder, llvm::Intrinsic::trunc, a);
    case Op::kWholePart:
      return builder.Map(pcode::kI32, {a}, [&](Scalars x) {
        llvm::IRBuilder<>& ir = builder.ir;
        llvm::Value* whole = ir.CreateFPToSI(AsFloat(ir, x[0]), WithElement(x[0], ir.getInt32Ty()));
        return ir.CreateZExt(ir.CreateFreeze(whole), x[0]->getType());
      });
    case Op::kRoundEven:
      return ToWhole(builder, llvm::Intrinsic::roundeven, a);
    default:
      return Arithmetic(builder, op, operands, rounding);
  }
}

Value ConvertFloat(Builder& builder, const Value& value, Type to, Rounding rounding) {
  const Type from = value.type;
  if (from == to) return value;
  if (!from.is_float()) return FromInteger(builder, value, to, rounding);
  if (!to.is_float()) return ToInteger(builder, value, to);
  if (to == pcode::kBf16) return ToBrainFloat(builder, value);
  if (from == pcode::kBf16) {
    return builder.Resize(builder.Apply(Op::kShiftLeft, builder.Resize(value, pcode::kU32), 16),
                          to);
  }
  if (from.bits < to.bits) return ConvertFloat(builder, Widen(builder, value), to, rounding);
  if (from == kF64 && to == kF16) return DoubleToHalf(builder, value, rounding);
  return Narrow(builder, value, rounding);
}

}  // namespace wavejit::jit::x86
