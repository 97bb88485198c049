#include "compiler/ir/scalar_operations.h"

#include "compiler/ir/parts.h"

namespace wavejit::compiler {
namespace {

Part ElementOf(const Value* value, Builder& b) {
  return PartsOf(value->getType()->getScalarType(), b.GetInsertBlock()->getDataLayout())[0];
}

// Makes each an i32 or i64 of the same value.
void Extend(Builder& b, Values& parts, unsigned bits, bool has_sign) {
  for (Value*& part : parts) {
    if (bits == 1) {
      part = b.CreateIntCast(part, b.getInt32Ty(), has_sign);
    } else if (has_sign) {
      part = SignExtendPart(b, part, bits);
    }
  }
}

Value* Cast(Builder& b, const llvm::CastInst& cast, Values in) {
  const Part from = ElementOf(cast.getOperand(0), b);
  const Part to = ElementOf(&cast, b);
  const Instruction::CastOps opcode = cast.getOpcode();
  if (opcode == Instruction::FPToSI || opcode == Instruction::FPToUI) {
    if (to.bits > 32) return ToPart(b, b.CreateCast(opcode, in[0], to.type), to);
    // The hardware saturates where LLVM gives poison.
    const auto id = opcode == Instruction::FPToSI ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
    return ToPart(b, b.CreateIntrinsic(b.getInt32Ty(), id, in), to);
  }
  if (opcode == Instruction::AddrSpaceCast && (from.bits != 64 || to.bits != 64)) return nullptr;
  const bool has_sign = opcode == Instruction::SExt || opcode == Instruction::SIToFP;
  Extend(b, in, from.bits, has_sign);
  return to.type->isFloatTy() ? b.CreateCast(opcode, in[0], to.type)
                              : ToPart(b, in[0], to, has_sign);
}

Value* Arithmetic(Builder& b, const llvm::BinaryOperator& operation, Values in) {
  const Instruction::BinaryOps opcode = operation.getOpcode();
  if (operation.isBitwiseLogicOp() || in[0]->getType()->isFloatTy()) {
    return b.CreateBinOp(opcode, in[0], in[1]);
  }
  const Part part = ElementOf(&operation, b);
  Extend(b, in, part.bits,
         opcode == Instruction::SDiv || opcode == Instruction::SRem || opcode == Instruction::AShr);
  return ToPart(b, b.CreateBinOp(opcode, in[0], in[1]), part);
}

Value* OfIntrinsic(Builder& b, const llvm::IntrinsicInst& call, Values in) {
  if (in.empty() || !call.doesNotAccessMemory() || call.getCalledFunction()->isConvergent())
    return nullptr;
  const Part part = ElementOf(&call, b);
  Intrinsic::ID id = call.getIntrinsicID();
  if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call)) {
    Extend(b, in, part.bits, extreme->isSigned());
    return ToPart(b, Apply(b, id, in), part);
  }
  const auto is_widened = [&](const Value* value) {
    const Part each = ElementOf(value, b);
    return each.type != value->getType()->getScalarType();
  };
  if (is_widened(&call) || llvm::any_of(InputsOf(call), is_widened)) return nullptr;
  // As clang does, a signaling NaN counts as a quiet one.
  if (id == Intrinsic::minnum) id = Intrinsic::minimumnum;
  if (id == Intrinsic::maxnum) id = Intrinsic::maximumnum;
  if (id == Intrinsic::fmuladd) id = Intrinsic::fma;
  if (id == Intrinsic::rint || id == Intrinsic::nearbyint) id = Intrinsic::roundeven;
  return b.CreateIntrinsic(part.type, id, in);
}

Value* OfAnyKind(Builder& b, const Instruction& operation, Values in) {
  if (const auto* cast = llvm::dyn_cast<llvm::CastInst>(&operation)) return Cast(b, *cast, in);
  if (const auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&operation)) {
    return Arithmetic(b, *binary, in);
  }
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation)) {
    return OfIntrinsic(b, *call, in);
  }
  if (const auto* compare = llvm::dyn_cast<llvm::CmpInst>(&operation)) {
    Extend(b, in, ElementOf(compare->getOperand(0), b).bits, compare->isSigned());
    return b.CreateCmp(compare->getPredicate(), in[0], in[1]);
  }
  if (llvm::isa<llvm::SelectInst>(operation)) return b.CreateSelect(in[0], in[1], in[2]);
  if (llvm::isa<llvm::FreezeInst>(operation)) return b.CreateFreeze(in[0]);
  return operation.getOpcode() == Instruction::FNeg ? b.CreateFNeg(in[0]) : nullptr;
}

}  // namespace

void RequireSingles(const Type* type) {
  type = type->getScalarType();
  if (type->isFloatingPointTy() && !type->isFloatTy())
    throw Refusal("it computes with the type ", TypeName(type));
}

Value* OnParts(Builder& b, const Instruction& operation, Values parts) {
  // A half or a double can be moved, but no more.
  if (!llvm::isa<llvm::SelectInst, llvm::FreezeInst>(operation)) {
    RequireSingles(operation.getType());
    for (const Value* input : InputsOf(operation)) RequireSingles(input->getType());
  }
  // These say how accurate a float operation must be.
  const Builder::FastMathFlagGuard guard(b);
  if (llvm::isa<llvm::FPMathOperator>(operation)) {
    b.setFastMathFlags(operation.getFastMathFlags());
    b.setDefaultFPMathTag(operation.getMetadata(llvm::LLVMContext::MD_fpmath));
  }
  return OfAnyKind(b, operation, std::move(parts));
}

}  // namespace wavejit::compiler
