#include "compiler/patterns/arithmetic.h"

#include <map>

#include "llvm/IR/PatternMatch.h"

namespace wavejit::compiler {
namespace {

using pcode::Op;

bool HasSign(pcode::Type type) { return type.kind == pcode::Type::kSigned; }

Value* Convert(Builder& b, Value* value, pcode::Type from, pcode::Type to) {
  Type* type = TypeOf(b, to);
  if (from.is_float() && !to.is_float()) {
    return b.CreateIntrinsic(type, HasSign(to) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                             value);
  }
  return b.CreateCast(llvm::CastInst::getCastOpcode(value, HasSign(from), type, HasSign(to)), value,
                      type);
}

Value* ComputeFloats(Builder& b, Op op, const Values& in) {
  static const std::map<Op, unsigned> opcodes = {{Op::kAdd, Instruction::FAdd},
                                                 {Op::kSubtract, Instruction::FSub},
                                                 {Op::kMultiply, Instruction::FMul},
                                                 {Op::kDivide, Instruction::FDiv},
                                                 {Op::kNegate, Instruction::FNeg}};
  static const std::map<Op, llvm::CmpInst::Predicate> predicates = {
      {Op::kEqual, llvm::CmpInst::FCMP_OEQ},
      {Op::kNotEqual, llvm::CmpInst::FCMP_UNE},
      {Op::kLess, llvm::CmpInst::FCMP_OLT},
      {Op::kLessOrEqual, llvm::CmpInst::FCMP_OLE}};
  static const std::map<Op, Intrinsic::ID> intrinsics = {
      {Op::kFma, Intrinsic::fma},     {Op::kSqrt, Intrinsic::sqrt},
      {Op::kFloor, Intrinsic::floor}, {Op::kCeil, Intrinsic::ceil},
      {Op::kTrunc, Intrinsic::trunc}, {Op::kRoundEven, Intrinsic::roundeven}};
  // The specs subtract by adding the opposite, for the sign of a NaN, which LLVM leaves open.
  namespace pm = llvm::PatternMatch;
  Value* subtrahend = nullptr;
  if (op == Op::kAdd &&
      pm::match(in[1], pm::m_BitCast(
                           pm::m_Xor(pm::m_BitCast(pm::m_Value(subtrahend)), pm::m_SignMask())))) {
    return b.CreateFSub(in[0], subtrahend);
  }
  if (opcodes.contains(op)) return b.CreateNAryOp(opcodes.at(op), in);
  if (predicates.contains(op)) return b.CreateFCmp(predicates.at(op), in[0], in[1]);
  return Apply(b, intrinsics.at(op), in);
}

// Pcode takes the count modulo 32 or 64, where LLVM gives poison.
Value* Shift(Builder& b, Instruction::BinaryOps opcode, Value* value, Value* count) {
  const unsigned bits = BitsOf(value) <= 32 ? 32 : 64;
  Type* container = b.getIntNTy(bits);
  Value* wide = b.CreateIntCast(value, container, opcode == Instruction::AShr);
  count = b.CreateAnd(b.CreateZExtOrTrunc(count, container), bits - 1);
  return b.CreateTrunc(b.CreateBinOp(opcode, wide, count), value->getType());
}

Value* ComputeIntegers(Builder& b, Op op, bool has_sign, const Values& in) {
  switch (op) {
    case Op::kAdd:
      return b.CreateAdd(in[0], in[1]);
    case Op::kSubtract:
      return b.CreateSub(in[0], in[1]);
    case Op::kMultiply:
      return b.CreateMul(in[0], in[1]);
    case Op::kAnd:
      return b.CreateAnd(in[0], in[1]);
    case Op::kOr:
      return b.CreateOr(in[0], in[1]);
    case Op::kXor:
      return b.CreateXor(in[0], in[1]);
    case Op::kNegate:
      return b.CreateNeg(in[0]);
    case Op::kShiftLeft:
      return Shift(b, Instruction::Shl, in[0], in[1]);
    case Op::kShiftRight:
      return Shift(b, has_sign ? Instruction::AShr : Instruction::LShr, in[0], in[1]);
    case Op::kEqual:
      return b.CreateICmpEQ(in[0], in[1]);
    case Op::kNotEqual:
      return b.CreateICmpNE(in[0], in[1]);
    case Op::kLess:
      return has_sign ? b.CreateICmpSLT(in[0], in[1]) : b.CreateICmpULT(in[0], in[1]);
    case Op::kLessOrEqual:
      return has_sign ? b.CreateICmpSLE(in[0], in[1]) : b.CreateICmpULE(in[0], in[1]);
    case Op::kMin:
      return Apply(b, has_sign ? Intrinsic::smin : Intrinsic::umin, in);
    case Op::kMax:
      return Apply(b, has_sign ? Intrinsic::smax : Intrinsic::umax, in);
    case Op::kMultiplyHigh: {
      Value* product = b.CreateMul(b.CreateIntCast(in[0], b.getInt64Ty(), has_sign),
                                   b.CreateIntCast(in[1], b.getInt64Ty(), has_sign));
      return b.CreateTrunc(b.CreateLShr(product, 32), b.getInt32Ty());
    }
    case Op::kByteDot:
      throw Refusal("it is a dot product");
    case Op::kPopcount:
      return Apply(b, Intrinsic::ctpop, in);
    case Op::kReverseBits:
      return Apply(b, Intrinsic::bitreverse, in);
    case Op::kLeadingZeros:
      return Apply(b, Intrinsic::ctlz, {in[0], b.getFalse()});
    case Op::kTrailingZeros:
      return Apply(b, Intrinsic::cttz, {in[0], b.getFalse()});
    default: {
      const auto* divisor = llvm::dyn_cast<llvm::Constant>(in[1]);
      if (divisor == nullptr || divisor->isNullValue() || has_sign) throw Refusal("it divides");
      return op == Op::kDivide ? b.CreateUDiv(in[0], in[1]) : b.CreateURem(in[0], in[1]);
    }
  }
}

}  // namespace

Type* TypeOf(Builder& b, pcode::Type type) {
  if (type == pcode::kVoid) return b.getVoidTy();
  if (type.is_array()) return llvm::FixedVectorType::get(TypeOf(b, type.element()), type.length);
  if (!type.is_float()) return b.getIntNTy(type.bits);
  return type.bits == 64 ? b.getDoubleTy() : type.bits == 32 ? b.getFloatTy() : b.getHalfTy();
}

void RequireNearestEven(const Value* rounding) {
  const auto* known = llvm::dyn_cast<llvm::Constant>(rounding);
  if (known == nullptr || !known->isNullValue()) throw Refusal("it has a rounding of its own");
}

Value* Compute(Builder& b, const pcode::Node& node, Values inputs) {
  const pcode::Type first = node.operands[0]->type;
  const bool rounds = node.type.is_float() && inputs.size() > 1;
  if (rounds) RequireNearestEven(inputs.pop_back_val());
  if (node.op == Op::kWholePart) throw Refusal("it is a dot product");
  if (node.op == Op::kConvert) return Convert(b, inputs[0], first, node.type);
  if (first.is_float()) return ComputeFloats(b, node.op, inputs);
  return ComputeIntegers(b, node.op, HasSign(first), inputs);
}

}  // namespace wavejit::compiler
