#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/support.h"
#include "lib/loader/source.h"

namespace wavejit::compiler {

// Reads OpenCL C (.cl) through clang, or else LLVM IR as text or bitcode.
std::unique_ptr<llvm::Module> ReadModule(const std::string& path, const SourceOptions& options,
                                         llvm::LLVMContext& context);

// Leaves the named kernel, or all if `name` is empty. Calls are inlined, loops have one entry, and
// every branch has at most two ways.
std::vector<llvm::Function*> PrepareKernels(llvm::Module& module, const std::string& name);

}  // namespace wavejit::compiler
