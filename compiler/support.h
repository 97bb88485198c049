// What all the stages share.
#pragma once

#include <stdexcept>
#include <string>

#include "absl/strings/str_cat.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"

namespace wavejit::compiler {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Type;
using llvm::Value;
using Builder = llvm::IRBuilderBase;
using Values = llvm::SmallVector<Value*, 4>;
namespace Intrinsic = llvm::Intrinsic;

// Why a kernel does not compile, or an instruction has no pattern. It never leaves this folder.
class Refusal : public std::runtime_error {
 public:
  template <typename... Parts>
  explicit Refusal(const Parts&... parts) : std::runtime_error(absl::StrCat(parts...)) {}
};

// Names the operation, its type and its line of source. `detail` says what about it is the trouble.
Refusal Unsupported(const Instruction& instruction, const std::string& detail = "");
std::string TypeName(const Type* type);
std::string OperationName(const Instruction& instruction);

// Runs a pipeline as `opt -passes` spells it. No pass is given a target machine.
void RunPasses(llvm::Module& module, llvm::StringRef pipeline);

inline unsigned BitsOf(const Value* value) { return value->getType()->getScalarSizeInBits(); }
inline uint64_t ConstantOperand(const llvm::User& user, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(user.getOperand(index))->getZExtValue();
}
inline Intrinsic::ID IntrinsicOf(const Value* value) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(value);
  return call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}
// The operands, less a call's callee.
inline Values InputsOf(const Instruction& instruction) {
  Values inputs(instruction.operands());
  if (llvm::isa<llvm::CallInst>(instruction)) inputs.pop_back();
  return inputs;
}

// A constant of the same type.
inline Value* IntegerLike(const Value* value, uint64_t bits) {
  return llvm::ConstantInt::get(value->getType(), llvm::APInt(64, bits).trunc(BitsOf(value)));
}
inline Value* FloatLike(const Value* value, double number) {
  return llvm::ConstantFP::get(value->getType(), number);
}
// Calls an intrinsic that gives its first operand's type.
inline Value* Apply(Builder& b, Intrinsic::ID id, llvm::ArrayRef<Value*> operands) {
  return b.CreateIntrinsic(operands[0]->getType(), id, operands);
}

}  // namespace wavejit::compiler
