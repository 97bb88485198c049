#pragma once

#include "compiler/support.h"

namespace wavejit::compiler {

// Brings in the OpenCL functions that the module calls and does not define.
void LinkLibclc(llvm::Module& module);

// libclc 22 expects hidden arguments that no HSA runtime passes: the count of dimensions, then
// three global offsets. Where a kernel reads them so, they come from the packet and are zero.
void ResolveLibclcArguments(llvm::Function& kernel);

}  // namespace wavejit::compiler
