#pragma once

#include <string>

#include "llvm/Support/VirtualFileSystem.h"

namespace wavejit {

// The text as our MC can read it: without a byte order mark or carriage returns, and with what
// newer compilers write in today's words. Every line keeps its number.
std::string PlainText(llvm::StringRef text);

// Gives included source as PlainText, and throws McFailure when there is too much of it.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> NewIncludedFiles();

}  // namespace wavejit
