#pragma once

#include <vector>

namespace llvm {
class JITEventListener;
}

namespace wavejit::jit {

// What gives generated code its names: always in gdb, and in perf if WAVEJIT_PERF is 1.
std::vector<llvm::JITEventListener*> SymbolListeners();

}  // namespace wavejit::jit
