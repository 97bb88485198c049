// On RDNA4 both halves of a dual instruction may read one register, and newer compilers do so. Our
// MC decodes that, but refuses to assemble it.

#pragma once

#include <string>

#include "llvm/ADT/StringRef.h"

namespace wavejit {

// Gives the second half the neighbouring register, and adds a comment that says so.
std::string SeparateDualSources(llvm::StringRef text);
// The bits to flip in the second dword of the instruction whose text starts here.
uint32_t BitsToRestore(const char* instruction);

}  // namespace wavejit
