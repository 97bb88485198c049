#pragma once

#include <map>
#include <vector>

#include "compiler/ir/primitives.h"

namespace wavejit::compiler {

// Where a kernel's data lies.
struct KernelLayout {
  struct Argument {
    const llvm::Argument* declaration;
    uint64_t offset;
    uint64_t size;
  };

  std::vector<Argument> arguments;
  uint64_t argument_bytes = 0;  // A multiple of 8. The hidden arguments follow.
  bool has_hidden_arguments = false;
  uint64_t lds_bytes = 0;
  uint64_t scratch_bytes = 0;
  std::vector<uint8_t> tables;  // Its constant data.
};

// Gives a kernel's arguments and variables their addresses, and builds the accesses to memory.
class KernelMemory {
 public:
  // With `uses_scalar_loads`, arguments arrive in scalar registers.
  KernelMemory(const llvm::Function& kernel, Builder& b, bool uses_scalar_loads);

  const KernelLayout& layout() const { return layout_; }

  Value* Read(Input input);
  Value* HiddenArguments();
  Values ArgumentParts(const llvm::Argument& argument);
  Value* AddressOf(const llvm::GlobalVariable& variable);
  Value* AddressOf(const llvm::AllocaInst& variable);

  Values Load(Type* type, unsigned space, Value* address, bool is_coherent);
  void Store(Type* type, const Values& parts, unsigned space, Value* address, bool is_coherent);

 private:
  Value* Offset(Value* address, int64_t bytes);
  uint64_t Place(const llvm::GlobalVariable& variable);
  // Nothing unless the bytes are at a fixed place in the packet or the arguments.
  Values LoadScalars(Value* address, uint64_t bytes);

  Builder& b_;
  const llvm::DataLayout& data_layout_;
  bool uses_scalar_loads_;
  KernelLayout layout_;
  std::map<const llvm::GlobalVariable*, uint64_t> places_;
};

}  // namespace wavejit::compiler
