#pragma once

#include <set>
#include <string>

#include "lib/isa/target.h"
#include "lib/pcode/generation.h"

namespace wavejit {

// Every mnemonic that LLVM MC decodes for the target within one of the generation's encodings.
std::set<std::string> MnemonicsKnownToLlvm(const Target& target,
                                           const pcode::Generation& generation);

}  // namespace wavejit
