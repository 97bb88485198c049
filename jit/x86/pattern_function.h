#pragma once

#include "absl/status/status.h"
#include "jit/front/pattern.h"
#include "jit/x86/builder.h"

namespace wavejit::jit::x86 {

// Adds the pattern's function to the module.
absl::Status EmitPattern(llvm::Module& module, const std::string& name, const Geometry& geometry,
                         LoweredPattern& lowered);

}  // namespace wavejit::jit::x86
