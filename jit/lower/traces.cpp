#include "jit/lower/traces.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instruction.h"

namespace wavejit::jit {

void Traces::Note(const Value& result, const pcode::Function& callee,
                  llvm::ArrayRef<Value> arguments, uint32_t mode) {
  // A constant is shared with code that the arguments do not reach.
  if (result.parts.empty() || !llvm::isa<llvm::Instruction>(result.parts.back())) return;
  calls_.try_emplace(result.parts.back(), Call{result, callee.traced, arguments.vec(), mode});
}

const Traces::Call* Traces::Find(const Value& value) const {
  const auto found = value.parts.empty() ? calls_.end() : calls_.find(value.parts.back());
  return found != calls_.end() && found->second.result.HasBitsOf(value) ? &found->second : nullptr;
}

Value Traces::Source(const Value& value, uint64_t index) const {
  const Call* call = Find(value);
  const bool has_one = call != nullptr && index < call->arguments.size() &&
                       call->arguments[index].type == value.type;
  return has_one ? call->arguments[index] : value;
}

bool Traces::IsMadeAs(const Value& value, const pcode::Node& pattern, uint32_t mode,
                      llvm::function_ref<Value(const pcode::Node*)> evaluate) const {
  if (pattern.op == Op::kReinterpret) return IsMadeAs(value, *pattern.operands[0], mode, evaluate);
  if (pattern.op != Op::kCall || pattern.callee->traced == nullptr) {
    return evaluate(&pattern).HasBitsOf(value);
  }
  const Call* call = Find(value);
  return call != nullptr && call->function == pattern.callee->traced && call->mode == mode &&
         llvm::all_of(llvm::zip(call->arguments, pattern.operands), [&](const auto& each) {
           const auto& [argument, wanted] = each;
           return argument.type == wanted->type && IsMadeAs(argument, *wanted, mode, evaluate);
         });
}

}  // namespace wavejit::jit
