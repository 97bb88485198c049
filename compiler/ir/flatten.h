#pragma once

#include "compiler/ir/kernel_memory.h"

namespace wavejit::compiler {

struct FlatKernel {
  std::unique_ptr<llvm::Module> module;
  llvm::Function* function;
  KernelLayout layout;
};

// Copies a prepared kernel into a function whose values are parts (parts.h), and which reaches
// the outside through primitives (primitives.h). No phi is of booleans.
FlatKernel Flatten(llvm::Function& kernel, bool uses_scalar_loads);

}  // namespace wavejit::compiler
