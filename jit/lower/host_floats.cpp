#include "jit/lower/host_floats.h"

#include "absl/strings/str_format.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/VFABIDemangler.h"

namespace wavejit::jit {
namespace {

constexpr const char* kOperationAttribute = "deferred-op";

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

llvm::Function* DeclareDeferred(llvm::Module& module, Op op, llvm::Type* element, unsigned lanes,
                                size_t operands) {
  llvm::Type* type = lanes == 1 ? element : llvm::FixedVectorType::get(element, lanes);
  auto* function = llvm::cast<llvm::Function>(
      module
          .getOrInsertFunction(
              absl::StrFormat("op%d.f%dx%d", op, element->getScalarSizeInBits(), lanes),
              llvm::FunctionType::get(type, std::vector(operands, type), false))
          .getCallee());
  function->addFnAttr(kOperationAttribute, std::to_string(static_cast<int>(op)));
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setSpeculatable();
  return function;
}

// LLVM's vectorisers cannot widen assembly, but can a call that lists its wider forms.
llvm::Value* Defer(Builder& builder, Op op, const Value::Parts& reals) {
  llvm::IRBuilder<>& ir = builder.ir;
  llvm::Module& module = *ir.GetInsertBlock()->getModule();
  llvm::Type* type = reals.front()->getType();
  llvm::Function* scalar = DeclareDeferred(module, op, type, 1, reals.size());
  std::vector<std::string> variants;
  for (unsigned bits = 128; bits <= 32 * builder.geometry.chunk_lanes; bits *= 2) {
    const unsigned lanes = bits / type->getScalarSizeInBits();
    variants.push_back(absl::StrFormat(
        "_ZGV_LLVM_N%d%s_%s(%s)", lanes, std::string(reals.size(), 'v'), scalar->getName().str(),
        DeclareDeferred(module, op, type, lanes, reals.size())->getName().str()));
  }
  llvm::CallInst* call = ir.CreateCall(scalar, reals);
  llvm::VFABI::setVectorVariantNames(call, variants);
  return call;
}

// LLVM would pass the float through a general register if any code, however rare, wants its bits.
void LoadAsFloat(llvm::IRBuilder<>& ir, llvm::Value* real) {
  auto* cast = llvm::dyn_cast<llvm::BitCastInst>(real);
  auto* bits = cast == nullptr ? nullptr : llvm::dyn_cast<llvm::LoadInst>(cast->getOperand(0));
  if (bits == nullptr) return;
  ir.SetInsertPoint(bits);
  llvm::Value* loaded =
      ir.CreateAlignedLoad(cast->getType(), bits->getPointerOperand(), bits->getAlign());
  cast->replaceAllUsesWith(loaded);
  bits->replaceAllUsesWith(ir.CreateBitCast(loaded, bits->getType()));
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
  if (builder.defers_floats && rounding == Rounding::kNearestEven && !type->isVectorTy()) {
    return Defer(builder, op, reals);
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

std::optional<Op> DeferredOp(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
  if (callee == nullptr || !callee->hasFnAttribute(kOperationAttribute)) return std::nullopt;
  return static_cast<Op>(callee->getFnAttributeAsParsedInteger(kOperationAttribute));
}

void ResolveDeferredFloats(llvm::Function& function, const Geometry& geometry) {
  Builder builder(function.getContext(), geometry);
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const std::optional<Op> op = DeferredOp(instruction);
    if (!op) continue;
    const auto operands = llvm::cast<llvm::CallInst>(instruction).args();
    for (llvm::Value* operand : operands) LoadAsFloat(builder.ir, operand);
    builder.ir.SetInsertPoint(&instruction);
    const Value::Parts reals(operands);
    instruction.replaceAllUsesWith(HostArithmetic(builder, *op, reals, Rounding::kNearestEven));
    instruction.eraseFromParent();
  }
}

}  // namespace wavejit::jit
