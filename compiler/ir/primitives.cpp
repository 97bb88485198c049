#include "compiler/ir/primitives.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

namespace wavejit::compiler {
namespace {

constexpr const char* kPrimitiveAttribute = "wavejit-primitive";

}  // namespace

Value* CallPrimitive(Builder& b, Primitive primitive, Type* result,
                     llvm::ArrayRef<Value*> operands) {
  const std::string number = absl::StrCat(static_cast<int>(primitive));
  llvm::FunctionCallee callee = b.GetInsertBlock()->getModule()->getOrInsertFunction(
      absl::StrCat("wavejit ", number, " ", TypeName(result)),
      llvm::FunctionType::get(result, true));
  auto* function = llvm::cast<llvm::Function>(callee.getCallee());
  function->addFnAttr(kPrimitiveAttribute, number);
  function->setDoesNotThrow();
  if (primitive < Primitive::kLoad) {
    function->setDoesNotAccessMemory();
    function->setWillReturn();
  }
  return b.CreateCall(callee, operands);
}

std::optional<Primitive> PrimitiveOf(const Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  if (call == nullptr || !call->hasFnAttr(kPrimitiveAttribute)) return std::nullopt;
  return static_cast<Primitive>(
      call->getCalledFunction()->getFnAttributeAsParsedInteger(kPrimitiveAttribute));
}

Value* Low(Builder& b, Value* wide) {
  if (PrimitiveOf(wide) == Primitive::kPair) return llvm::cast<Instruction>(wide)->getOperand(0);
  return b.CreateTrunc(wide, b.getInt32Ty());
}

Value* High(Builder& b, Value* wide) {
  if (PrimitiveOf(wide) == Primitive::kPair) return llvm::cast<Instruction>(wide)->getOperand(1);
  const llvm::KnownBits known =
      llvm::computeKnownBits(wide, b.GetInsertBlock()->getDataLayout()).extractBits(32, 32);
  if (known.isConstant()) return b.getInt(known.getConstant());
  return CallPrimitive(b, Primitive::kHigh, b.getInt32Ty(), wide);
}

Value* Pair(Builder& b, Value* low, Value* high) {
  if (llvm::isa<llvm::Constant>(high) && llvm::isa<llvm::Constant>(low)) {
    return b.CreateOr(b.CreateZExt(low, b.getInt64Ty()),
                      b.CreateShl(b.CreateZExt(high, b.getInt64Ty()), 32));
  }
  return CallPrimitive(b, Primitive::kPair, b.getInt64Ty(), {low, high});
}

std::pair<Value*, int64_t> SplitOffset(Value* address) {
  namespace pm = llvm::PatternMatch;
  Value* base = nullptr;
  const llvm::APInt* offset = nullptr;
  if (!pm::match(address, pm::m_Add(pm::m_Value(base), pm::m_APInt(offset)))) return {address, 0};
  return {base, offset->getSExtValue()};
}

std::pair<Value*, int64_t> FoldedAddress(const Instruction& access) {
  const auto [base, offset] = SplitOffset(access.getOperand(1));
  const unsigned space = ConstantOperand(access, 0);
  // A scratch address must not be negative before its offset is added.
  const bool fits = space == llvm::AMDGPUAS::LOCAL_ADDRESS
                        ? llvm::isUInt<16>(offset)
                        : space != llvm::AMDGPUAS::PRIVATE_ADDRESS && llvm::isInt<13>(offset);
  return fits ? std::pair(base, offset) : std::pair(access.getOperand(1), int64_t{0});
}

}  // namespace wavejit::compiler
