#pragma once

#include "jit/lower/value.h"
#include "lib/pcode/tree.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace wavejit::jit {

// Which call of a traced function made each value, so that the specs can recognise a compiler's
// idiom across instructions.
class Traces {
 public:
  void Note(const Value& result, const pcode::Function& callee, llvm::ArrayRef<Value> arguments,
            uint32_t mode);

  // The argument with this index, if it has the value's type. Otherwise the value itself.
  Value Source(const Value& value, uint64_t index) const;
  // Whether the pattern's traced calls made the value, under this MODE. The rest of the pattern is
  // evaluated and compared.
  bool IsMadeAs(const Value& value, const pcode::Node& pattern, uint32_t mode,
                llvm::function_ref<Value(const pcode::Node*)> evaluate) const;

 private:
  struct Call {
    Value result;
    const pcode::FunctionDecl* function;
    std::vector<Value> arguments;
    uint32_t mode;
  };

  const Call* Find(const Value& value) const;

  llvm::DenseMap<llvm::Value*, Call> calls_;  // By the last part, which has the sign.
};

}  // namespace wavejit::jit
