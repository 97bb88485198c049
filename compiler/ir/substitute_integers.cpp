#include "compiler/ir/primitives.h"
#include "compiler/ir/substitutes.h"
#include "llvm/Support/DivisionByConstantInfo.h"

namespace wavejit::compiler {
namespace {

Value* MultiplyHigh(Builder& b, Value* x, Value* y) {
  Value* product = b.CreateMul(b.CreateZExt(x, b.getInt64Ty()), b.CreateZExt(y, b.getInt64Ty()));
  return b.CreateTrunc(b.CreateLShr(product, 32), b.getInt32Ty());
}

Value* QuotientByConstant(Builder& b, Value* x, const llvm::APInt& divisor) {
  if (divisor.isPowerOf2()) return b.CreateLShr(x, divisor.logBase2());
  const auto magic = llvm::UnsignedDivisionByConstantInfo::get(divisor);
  Value* quotient = MultiplyHigh(b, b.CreateLShr(x, magic.PreShift), b.getInt(magic.Magic));
  if (magic.IsAdd) quotient = b.CreateAdd(b.CreateLShr(b.CreateSub(x, quotient), 1), quotient);
  return b.CreateLShr(quotient, magic.PostShift);
}

// Rodeheffer, "Software Integer Division" (2008): a float gives an inverse that is never too large,
// and after one Newton step the quotient is short by at most two.
Value* UnsignedQuotient(Builder& b, Value* x, Value* y) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(y);
  if (known != nullptr && !known->isZero()) return QuotientByConstant(b, x, known->getValue());
  Value* estimate = Apply(b, Intrinsic::amdgcn_rcp, b.CreateUIToFP(y, b.getFloatTy()));
  estimate = b.CreateFMul(estimate, FloatLike(estimate, 0x1p32 - 512));
  Value* inverse = b.CreateIntrinsic(b.getInt32Ty(), Intrinsic::fptoui_sat, estimate);
  inverse = b.CreateAdd(inverse, MultiplyHigh(b, inverse, b.CreateMul(b.CreateNeg(y), inverse)));
  Value* quotient = MultiplyHigh(b, x, inverse);
  for (int step = 0; step < 2; ++step) {
    Value* is_short = b.CreateICmpUGE(b.CreateSub(x, b.CreateMul(quotient, y)), y);
    quotient = b.CreateAdd(quotient, b.CreateZExt(is_short, b.getInt32Ty()));
  }
  return quotient;
}

// `sign` is 0 or -1.
Value* WithSign(Builder& b, Value* x, Value* sign) {
  return b.CreateSub(b.CreateXor(x, sign), sign);
}

Value* OnWord(Builder& b, unsigned opcode, Value* x, Value* y) {
  if (opcode == Instruction::UDiv) return UnsignedQuotient(b, x, y);
  if (opcode == Instruction::URem) return b.CreateSub(x, b.CreateMul(b.CreateUDiv(x, y), y));
  if (opcode == Instruction::SRem) return b.CreateSub(x, b.CreateMul(b.CreateSDiv(x, y), y));
  Value* x_sign = b.CreateAShr(x, 31);
  Value* y_sign = b.CreateAShr(y, 31);
  Value* quotient = b.CreateUDiv(WithSign(b, x, x_sign), WithSign(b, y, y_sign));
  return WithSign(b, quotient, b.CreateXor(x_sign, y_sign));
}

Value* OnHalves(Builder& b, Instruction::BinaryOps opcode, Value* x, Value* y) {
  Value* x_low = Low(b, x);
  Value* y_low = Low(b, y);
  Value* low = b.CreateBinOp(opcode, x_low, y_low);
  if (opcode == Instruction::Mul) {
    Value* cross = b.CreateAdd(b.CreateMul(x_low, High(b, y)), b.CreateMul(High(b, x), y_low));
    return Pair(b, low, b.CreateAdd(cross, MultiplyHigh(b, x_low, y_low)));
  }
  Value* high = b.CreateBinOp(opcode, High(b, x), High(b, y));
  if (Instruction::isBitwiseLogicOp(opcode)) return Pair(b, low, high);
  Value* carry =
      opcode == Instruction::Add ? b.CreateICmpULT(low, x_low) : b.CreateICmpULT(x_low, y_low);
  return Pair(b, low, b.CreateBinOp(opcode, high, b.CreateZExt(carry, b.getInt32Ty())));
}

Value* Select(Builder& b, Value* condition, Value* x, Value* y) {
  if (BitsOf(x) == 1)
    return b.CreateOr(b.CreateAnd(condition, x), b.CreateAnd(b.CreateNot(condition), y));
  if (BitsOf(x) != 64) return nullptr;
  Value* x_bits = b.CreateBitCast(x, b.getInt64Ty());
  Value* y_bits = b.CreateBitCast(y, b.getInt64Ty());
  Value* low = b.CreateSelect(condition, Low(b, x_bits), Low(b, y_bits));
  Value* high = b.CreateSelect(condition, High(b, x_bits), High(b, y_bits));
  return b.CreateBitCast(Pair(b, low, high), x->getType());
}

Value* Extended(Builder& b, Value* x, Type* type, bool has_sign) {
  if (type->isIntegerTy(32)) {
    return b.Insert(
        llvm::SelectInst::Create(x, b.getInt32(has_sign ? UINT32_MAX : 1), b.getInt32(0)));
  }
  x = b.CreateIntCast(x, b.getInt32Ty(), has_sign);
  return Pair(b, x, has_sign ? b.CreateAShr(x, 31) : b.getInt32(0));
}

}  // namespace

Value* SubstituteIntegers(Builder& b, Instruction& operation) {
  const Values in = InputsOf(operation);
  const unsigned opcode = operation.getOpcode();
  if (opcode == Instruction::Select) return Select(b, in[0], in[1], in[2]);
  if (opcode == Instruction::ZExt || opcode == Instruction::SExt) {
    return Extended(b, in[0], operation.getType(), opcode == Instruction::SExt);
  }
  if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&operation)) {
    return Select(b, b.CreateICmp(extreme->getPredicate(), in[0], in[1]), in[0], in[1]);
  }
  if (!operation.isBinaryOp() || !operation.getType()->isIntegerTy() || operation.isShift())
    return nullptr;
  if (operation.isIntDivRem())
    return BitsOf(&operation) == 32 ? OnWord(b, opcode, in[0], in[1]) : nullptr;
  if (BitsOf(&operation) != 64) return nullptr;
  return OnHalves(b, static_cast<Instruction::BinaryOps>(opcode), in[0], in[1]);
}

}  // namespace wavejit::compiler
