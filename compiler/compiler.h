#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "compiler/patterns/derive.h"
#include "lib/loader/source.h"

namespace wavejit::compiler {

// Fails for a target that the compiler does not serve.
absl::StatusOr<const Target*> FindCompilerTarget(const std::string& name);

// Compiles `options.kernel` of an OpenCL C or LLVM IR file, or else all its kernels, to assembly.
absl::StatusOr<std::string> CompileToAssembly(const std::string& path, const SourceOptions& options,
                                              const PatternSet& patterns);

}  // namespace wavejit::compiler
