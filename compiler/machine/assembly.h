#pragma once

#include <span>
#include <string>

#include "compiler/ir/kernel_memory.h"
#include "compiler/machine/code.h"
#include "lib/isa/target.h"

namespace wavejit::compiler {

struct CompiledKernel {
  const llvm::Function* source;
  KernelLayout layout;
  MachineCode code;
  unsigned sgprs = 0;
  unsigned vgprs = 0;
};

// A whole file: code, descriptors and metadata.
std::string WriteAssembly(std::span<const CompiledKernel> kernels, const Target& target);
// The YAML of .amdgpu_metadata.
std::string WriteMetadata(std::span<const CompiledKernel> kernels, const Target& target);

// The explicit arguments, and the hidden ones if the kernel reads them.
inline uint64_t ArgumentBytes(const KernelLayout& layout) {
  return layout.argument_bytes + (layout.has_hidden_arguments ? 256 : 0);
}

}  // namespace wavejit::compiler
