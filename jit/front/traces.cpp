#include "jit/front/traces.h"

#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {

void Traces::Note(const Typed& result, const pcode::Function& callee,
                  llvm::ArrayRef<Typed> arguments, uint32_t mode) {
  // A constant is shared with code that the arguments do not reach.
  if (result.node == nullptr || result.node->IsKnown()) return;
  calls_.try_emplace(result.node, Call{callee.traced, arguments.vec(), mode});
}

Typed Traces::Source(const Typed& value, uint64_t index) const {
  const auto found = calls_.find(value.node);
  if (found == calls_.end()) return value;
  const std::vector<Typed>& arguments = found->second.arguments;
  return index < arguments.size() && arguments[index].type == value.type ? arguments[index] : value;
}

bool Traces::IsMadeAs(const Typed& value, const pcode::Node& pattern, uint32_t mode,
                      llvm::function_ref<Typed(const pcode::Node*)> evaluate) const {
  if (pattern.op == pcode::Op::kReinterpret)
    return IsMadeAs(value, *pattern.operands[0], mode, evaluate);
  if (pattern.op != pcode::Op::kCall || pattern.callee->traced == nullptr) {
    return value.node != nullptr && evaluate(&pattern).node == value.node;
  }
  const auto found = calls_.find(value.node);
  if (found == calls_.end()) return false;
  const Call call = found->second;  // Evaluating may add to the map.
  return call.function == pattern.callee->traced && call.mode == mode &&
         llvm::all_of(llvm::zip(call.arguments, pattern.operands), [&](const auto& each) {
           const auto& [argument, wanted] = each;
           return argument.type == wanted->type && IsMadeAs(argument, *wanted, mode, evaluate);
         });
}

}  // namespace wavejit::jit
