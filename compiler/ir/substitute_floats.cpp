#include <cfloat>
#include <cmath>
#include <numbers>

#include "compiler/ir/primitives.h"
#include "compiler/ir/substitutes.h"

namespace wavejit::compiler {
namespace {

constexpr uint32_t kSignBit = 0x80000000;

class FloatRewriter {
 public:
  FloatRewriter(Builder& b, Instruction& operation)
      : b_(b), operation_(operation), in_(InputsOf(operation)) {}

  Value* Run() {
    switch (operation_.getOpcode()) {
      case Instruction::FNeg:
        return Number(b_.CreateXor(Bits(in_[0]), SignOf(in_[0])));
      case Instruction::FDiv:
        return Allows(2.5) ? QuickQuotient(in_[0], in_[1]) : ExactQuotient(in_[0], in_[1]);
      case Instruction::UIToFP:
        return FromWide(in_[0]);
      case Instruction::SIToFP:
        return Apply(b_, Intrinsic::copysign,
                     {FromWide(Apply(b_, Intrinsic::smax, {in_[0], b_.CreateNeg(in_[0])})),
                      Number(High(b_, in_[0]))});
      case Instruction::FPToUI:
        return ToWide(in_[0]);
      case Instruction::FPToSI: {
        Value* size = ToWide(Magnitude(in_[0]));
        return b_.CreateSelect(b_.CreateIsNeg(Bits(in_[0])), b_.CreateNeg(size), size);
      }
      case Instruction::Call:
        return in_[0]->getType()->isFloatTy() ? OfIntrinsic(in_[0]) : nullptr;
      default:
        return nullptr;
    }
  }

 private:
  Value* OfIntrinsic(Value* x) {
    switch (const Intrinsic::ID id = IntrinsicOf(&operation_)) {
      case Intrinsic::fabs:
        return Number(b_.CreateAnd(Bits(x), ~kSignBit));
      case Intrinsic::copysign:
        return Number(
            b_.CreateOr(b_.CreateAnd(Bits(x), ~kSignBit), b_.CreateAnd(Bits(in_[1]), kSignBit)));
      case Intrinsic::canonicalize:
        return Quiet(x);
      case Intrinsic::minimumnum:
      case Intrinsic::maximumnum:
        return Apply(b_, id == Intrinsic::minimumnum ? Intrinsic::minnum : Intrinsic::maxnum,
                     {Quiet(x), Quiet(in_[1])});
      case Intrinsic::minimum:
      case Intrinsic::maximum:
        return b_.CreateSelect(
            b_.CreateFCmpUNO(x, in_[1]), FloatLike(x, NAN),
            Apply(b_, id == Intrinsic::minimum ? Intrinsic::minnum : Intrinsic::maxnum, in_));
      case Intrinsic::is_fpclass:
        return IsOfClass(x, ConstantOperand(operation_, 1));
      case Intrinsic::round: {
        Value* whole = Apply(b_, Intrinsic::trunc, x);
        Value* goes_on = b_.CreateFCmpOGE(Magnitude(b_.CreateFSub(x, whole)), FloatLike(x, 0.5));
        return b_.CreateFAdd(whole, Apply(b_, Intrinsic::copysign, {Either(goes_on, 1, 0), x}));
      }
      case Intrinsic::sqrt:
        return Allows(1) ? OfTinyToo(Intrinsic::amdgcn_sqrt, x, 0x1p-16) : ExactRoot(x);
      case Intrinsic::exp2: {
        Value* is_tiny = b_.CreateFCmpOLT(x, FloatLike(x, -126));
        Value* power = Apply(b_, Intrinsic::amdgcn_exp2, b_.CreateFAdd(x, Either(is_tiny, 64, 0)));
        return b_.CreateFMul(power, Either(is_tiny, 0x1p-64, 1));
      }
      case Intrinsic::exp:
        return Power(x, std::numbers::log2e);
      case Intrinsic::exp10:
        return Power(x, std::numbers::ln10 * std::numbers::log2e);
      case Intrinsic::log2:
        return Logarithm(x);
      case Intrinsic::log:
        return TimesConstant(Logarithm(x), std::numbers::ln2);
      case Intrinsic::log10:
        return TimesConstant(Logarithm(x), std::numbers::ln2 * std::numbers::log10e);
      case Intrinsic::sin:
      case Intrinsic::cos:
        if (!operation_.hasApproxFunc()) return nullptr;
        return Apply(b_, id == Intrinsic::sin ? Intrinsic::amdgcn_sin : Intrinsic::amdgcn_cos,
                     b_.CreateFMul(x, FloatLike(x, std::numbers::inv_pi / 2)));
      default:
        return nullptr;
    }
  }

  static bool Allows(const Value* operation, float ulps) {
    const auto* math = llvm::cast<llvm::FPMathOperator>(operation);
    return math->hasApproxFunc() || math->getFPAccuracy() >= ulps;
  }
  bool Allows(float ulps) const { return Allows(&operation_, ulps); }

  Value* Bits(Value* x) { return b_.CreateBitCast(x, b_.getIntNTy(BitsOf(x))); }
  Value* Number(Value* bits) {
    return b_.CreateBitCast(bits, BitsOf(bits) == 64 ? b_.getDoubleTy() : b_.getFloatTy());
  }
  static uint64_t SignOf(const Value* x) { return uint64_t{1} << (BitsOf(x) - 1); }
  Value* Magnitude(Value* x) { return Apply(b_, Intrinsic::fabs, x); }
  Value* Fma(Value* x, Value* y, Value* z) { return Apply(b_, Intrinsic::fma, {x, y, z}); }
  Value* Either(Value* condition, double x, double y) {
    return b_.CreateSelect(condition, llvm::ConstantFP::get(b_.getFloatTy(), x),
                           llvm::ConstantFP::get(b_.getFloatTy(), y));
  }
  Value* ToInteger(Intrinsic::ID id, Value* x) {
    return b_.CreateIntrinsic(b_.getInt32Ty(), id, x);
  }

  // The product is inserted whole, because the builder would drop a factor of one.
  Value* Quiet(Value* x) { return b_.Insert(llvm::BinaryOperator::CreateFMul(x, FloatLike(x, 1))); }

  // The f32 functions count a denormal as zero, so it is scaled by 2^32 first.
  std::pair<Value*, Value*> Normalized(Value* x) {
    Value* is_tiny = b_.CreateFCmpOLT(x, FloatLike(x, FLT_MIN));
    return {b_.CreateFMul(x, Either(is_tiny, 0x1p32, 1)), is_tiny};
  }

  Value* OfTinyToo(Intrinsic::ID id, Value* x, double correction) {
    if (operation_.hasApproxFunc()) return Apply(b_, id, x);
    const auto [normal, is_tiny] = Normalized(x);
    return b_.CreateFMul(Apply(b_, id, normal), Either(is_tiny, correction, 1));
  }

  Value* Logarithm(Value* x) {
    const auto [normal, is_tiny] = Normalized(x);
    return b_.CreateFSub(Apply(b_, Intrinsic::amdgcn_log, normal), Either(is_tiny, 32, 0));
  }

  Value* QuickQuotient(Value* x, Value* y) {
    if (x == FloatLike(x, 1) && IntrinsicOf(y) == Intrinsic::sqrt && Allows(y, 1)) {
      return OfTinyToo(Intrinsic::amdgcn_rsq, llvm::cast<Instruction>(y)->getOperand(0), 0x1p16);
    }
    if (operation_.hasApproxFunc()) return b_.CreateFMul(x, Apply(b_, Intrinsic::amdgcn_rcp, y));
    // Mantissas can neither overflow nor be denormal.
    Value* inverse = Apply(b_, Intrinsic::amdgcn_rcp, Apply(b_, Intrinsic::amdgcn_frexp_mant, y));
    Value* exponent = b_.CreateSub(ToInteger(Intrinsic::amdgcn_frexp_exp, x),
                                   ToInteger(Intrinsic::amdgcn_frexp_exp, y));
    return Apply(b_, Intrinsic::ldexp,
                 {b_.CreateFMul(Apply(b_, Intrinsic::amdgcn_frexp_mant, x), inverse), exponent});
  }

  // A double is close enough to round once more. Zeros and infinities make the steps give NaN.
  Value* ExactQuotient(Value* x, Value* y) {
    x = b_.CreateFPExt(x, b_.getDoubleTy());
    y = b_.CreateFPExt(y, b_.getDoubleTy());
    Value* estimate = Apply(b_, Intrinsic::amdgcn_rcp, y);
    Value* inverse = Fma(Fma(b_.CreateFNeg(y), estimate, FloatLike(y, 1)), estimate, estimate);
    Value* quotient = b_.CreateFMul(x, inverse);
    quotient = Fma(Fma(b_.CreateFNeg(y), quotient, x), inverse, quotient);
    return b_.CreateSelect(b_.CreateFCmpONE(quotient, FloatLike(x, 0)),
                           b_.CreateFPTrunc(quotient, b_.getFloatTy()),
                           b_.CreateFPTrunc(b_.CreateFMul(x, estimate), b_.getFloatTy()));
  }

  Value* ExactRoot(Value* x) {
    Value* wide = b_.CreateFPExt(x, b_.getDoubleTy());
    Value* inverse = Apply(b_, Intrinsic::amdgcn_rsq, wide);
    Value* half_inverse = b_.CreateFMul(inverse, FloatLike(wide, 0.5));
    Value* root = b_.CreateFMul(wide, inverse);
    for (int step = 0; step < 2; ++step)
      root = Fma(Fma(b_.CreateFNeg(root), root, wide), half_inverse, root);
    Value* is_own_root = b_.CreateOr(b_.CreateFCmpOEQ(x, FloatLike(x, 0)),
                                     b_.CreateFCmpOEQ(x, FloatLike(x, INFINITY)));
    return b_.CreateSelect(is_own_root, x, b_.CreateFPTrunc(root, b_.getFloatTy()));
  }

  // The rounded product, and what it leaves out.
  std::pair<Value*, Value*> Product(Value* x, double factor) {
    const double head = static_cast<float>(factor);
    Value* product = b_.CreateFMul(x, FloatLike(x, head));
    return {product, Fma(x, FloatLike(x, factor - head),
                         Fma(x, FloatLike(x, head), b_.CreateFNeg(product)))};
  }

  Value* TimesConstant(Value* x, double factor) {
    const auto [product, rest] = Product(x, factor);
    return b_.CreateSelect(b_.CreateFCmpOLT(Magnitude(x), FloatLike(x, INFINITY)),
                           b_.CreateFAdd(product, rest), x);
  }

  // 2^(x * factor)
  Value* Power(Value* x, double factor) {
    const auto [product, rest] = Product(x, factor);
    Value* whole = Apply(b_, Intrinsic::roundeven, product);
    Value* fraction = b_.CreateFAdd(b_.CreateFSub(product, whole), rest);
    Value* power = Apply(
        b_, Intrinsic::ldexp,
        {Apply(b_, Intrinsic::amdgcn_exp2, fraction), ToInteger(Intrinsic::fptosi_sat, whole)});
    power = b_.CreateSelect(b_.CreateFCmpOLT(product, FloatLike(x, -256)), FloatLike(x, 0), power);
    return b_.CreateSelect(b_.CreateFCmpOGT(product, FloatLike(x, 256)), FloatLike(x, INFINITY),
                           power);
  }

  Value* IsOfClass(Value* x, unsigned classes) {
    struct Range {
      unsigned negative, positive;
      uint32_t first, last;
    };
    constexpr Range kRanges[] = {{llvm::fcNegZero, llvm::fcPosZero, 0, 0},
                                 {llvm::fcNegSubnormal, llvm::fcPosSubnormal, 1, 0x7fffff},
                                 {llvm::fcNegNormal, llvm::fcPosNormal, 0x800000, 0x7f7fffff},
                                 {llvm::fcNegInf, llvm::fcPosInf, 0x7f800000, 0x7f800000},
                                 {llvm::fcSNan, llvm::fcSNan, 0x7f800001, 0x7fbfffff},
                                 {llvm::fcQNan, llvm::fcQNan, 0x7fc00000, 0x7fffffff}};
    Value* result = b_.getFalse();
    for (const Range& range : kRanges) {
      for (const uint32_t sign : {0U, kSignBit}) {
        if ((classes & (sign == 0 ? range.positive : range.negative)) == 0) continue;
        Value* place = b_.CreateSub(Bits(x), b_.getInt32(sign | range.first));
        result =
            b_.CreateOr(result, b_.CreateICmpULE(place, b_.getInt32(range.last - range.first)));
      }
    }
    return result;
  }

  // Bits that a double would lose only decide the rounding, so one bit stands for them.
  Value* FromWide(Value* x) {
    Value* high = High(b_, x);
    Value* low = Low(b_, x);
    Value* sticky = b_.CreateAnd(
        b_.CreateOr(low, b_.CreateAdd(b_.CreateAnd(low, 0x7ff), b_.getInt32(0x7ff))), ~0x7ffU);
    low = b_.CreateSelect(b_.CreateICmpUGE(high, b_.getInt32(1 << 21)), sticky, low);
    Value* wide_high = b_.CreateUIToFP(high, b_.getDoubleTy());
    return b_.CreateFPTrunc(
        Fma(wide_high, FloatLike(wide_high, 0x1p32), b_.CreateUIToFP(low, b_.getDoubleTy())),
        b_.getFloatTy());
  }

  Value* ToWide(Value* x) {
    Value* high = Apply(b_, Intrinsic::trunc, b_.CreateFMul(x, FloatLike(x, 0x1p-32)));
    return Pair(b_, ToInteger(Intrinsic::fptoui_sat, Fma(high, FloatLike(x, -0x1p32), x)),
                ToInteger(Intrinsic::fptoui_sat, high));
  }

  Builder& b_;
  Instruction& operation_;
  Values in_;
};

}  // namespace

Value* SubstituteFloats(Builder& b, Instruction& operation) {
  return FloatRewriter(b, operation).Run();
}

}  // namespace wavejit::compiler
