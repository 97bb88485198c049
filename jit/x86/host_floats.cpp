#include "jit/x86/host_floats.h"

#include "llvm/IR/InlineAsm.h"

#include "llvm/IR/Module.h"

namespace wavejit::jit::x86 {
namespace {

// MXCSR with every exception masked, for each of the host's rounding fields.
llvm::Constant* ControlWords(llvm::Module& module) {
  llvm::Constant* words = llvm::ConstantDataArray::get(
      module.getContext(), llvm::ArrayRef<uint32_t>{0x1f80, 0x3f80, 0x5f80, 0x7f80});
  return module.getOrInsertGlobal("mxcsr", words->getType(), [&] {
    return new llvm::GlobalVariable(module, words->getType(), true,
                                    llvm::GlobalValue::PrivateLinkage, words, "mxcsr");
  });
}

std::string Suffix(const llvm::Type& type) {
  return {type.isVectorTy() ? 'p' : 's', type.getScalarSizeInBits() == 64 ? 'd' : 's'};
}

llvm::Value* Fma(llvm::IRBuilder<>& ir, const Value::Parts& reals, Rounding rounding) {
  llvm::Type* type = reals.front()->getType();
  return HostInstruction(ir, "vfmadd231" + Suffix(*type) + " $2, $1, $0", "=v,v,v,0", type, reals,
                         rounding);
}

}  // namespace

// It swaps up and down.
unsigned HostRounding(Rounding rounding) {
  constexpr unsigned kFields[] = {0, 2, 1, 3};
  return kFields[static_cast<int>(rounding)];
}

llvm::Value* HostInstruction(llvm::IRBuilder<>& ir, std::string text, std::string constraints,
                             llvm::Type* result, Value::Parts operands, Rounding rounding) {
  if (rounding != Rounding::kNearestEven) {
    operands.push_back(ControlWords(*ir.GetInsertBlock()->getModule()));
    const std::string words = "($" + std::to_string(operands.size()) + ")";
    text = "vldmxcsr " + std::to_string(4 * HostRounding(rounding)) + words + "\n\t" + text +
           "\n\tvldmxcsr " + words;
    constraints += ",r";
  }
  llvm::SmallVector<llvm::Type*, 4> types;
  for (const llvm::Value* operand : operands) types.push_back(operand->getType());
  llvm::CallInst* call = ir.CreateCall(
      llvm::InlineAsm::get(llvm::FunctionType::get(result, types, false), text, constraints, false),
      operands);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

llvm::Value* HostArithmetic(Builder& builder, Op op, const Value::Parts& reals, Rounding rounding) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Type* type = reals.front()->getType();
  if (builder.takes_any_nan && rounding == Rounding::kNearestEven) {
    if (op == Op::kMultiply) return ir.CreateFMul(reals[0], reals[1]);
    if (op == Op::kAdd) return ir.CreateFAdd(reals[0], reals[1]);
    if (op == Op::kFma) return ir.CreateFMA(reals[0], reals[1], reals[2]);
  }
  if (op == Op::kFma) return Fma(ir, reals, rounding);
  if (op == Op::kSqrt) {
    const char* operands = type->isVectorTy() ? " $1, $0" : " $1, $1, $0";
    return HostInstruction(ir, "vsqrt" + Suffix(*type) + operands, "=v,v", type, reals, rounding);
  }
  constexpr const char* kNames[] = {"vadd", "vsub", "vmul", "vdiv"};
  std::string text =
      kNames[static_cast<int>(op) - static_cast<int>(Op::kAdd)] + Suffix(*type) + " $2, $1, $0";
  // To save a byte, the assembler would otherwise swap the operands of a sum or a product.
  if (!builder.geometry.uses_avx512) text = "{vex3} " + text;
  return HostInstruction(ir, text, "=v,v,v", type, reals, rounding);
}

llvm::Value* HostFma(llvm::IRBuilder<>& ir, llvm::Value* a, llvm::Value* b, llvm::Value* c) {
  return Fma(ir, {a, b, c}, Rounding::kNearestEven);
}

}  // namespace wavejit::jit::x86
