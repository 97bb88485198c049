#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/patterns/pattern.h"
#include "lib/isa/target.h"
#include "lib/pcode/generation.h"

namespace wavejit::compiler {

// The patterns of every instruction that LLVM MC can encode for the target, in waves of 32.
class PatternSet {
 public:
  PatternSet(const Target& target, const pcode::Generation& generation);

  // Sorted by mnemonic.
  const std::vector<Pattern>& patterns() const { return patterns_; }
  // Why each other instruction has none.
  const std::map<std::string, std::string>& reasons() const { return reasons_; }

 private:
  llvm::LLVMContext context_;
  llvm::Module trees_;
  std::vector<Pattern> patterns_;
  std::map<std::string, std::string> reasons_;
};

}  // namespace wavejit::compiler
