#pragma once

#include "jit/front/typed.h"
#include "lib/pcode/tree.h"
#include "llvm/ADT/DenseMap.h"

namespace wavejit::jit {

// Which call of a traced function made each value, so that the specs can recognise a compiler's
// idiom across the instructions of a block.
class Traces {
 public:
  void Note(const Typed& result, const pcode::Function& callee, llvm::ArrayRef<Typed> arguments,
            uint32_t mode);
  void Clear() { calls_.clear(); }

  // The argument with this index, if it has the value's type. Otherwise the value itself.
  Typed Source(const Typed& value, uint64_t index) const;

  // Whether the pattern's traced calls made the value, under this MODE. The rest of the pattern is
  // evaluated and compared.
  bool IsMadeAs(const Typed& value, const pcode::Node& pattern, uint32_t mode,
                llvm::function_ref<Typed(const pcode::Node*)> evaluate) const;

 private:
  struct Call {
    const pcode::FunctionDecl* function;
    std::vector<Typed> arguments;
    uint32_t mode;
  };

  llvm::DenseMap<const ir::Node*, Call> calls_;
};

}  // namespace wavejit::jit
