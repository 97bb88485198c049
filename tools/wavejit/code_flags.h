#pragma once

#include <string>
#include <vector>

#include "tools/wavejit/options.h"
#include "wavejit/wavejit.hpp"

namespace wavejit::cli {

// Adds the options whose values go to clang.
std::vector<Option> WithClangFlags(std::vector<Option> own, std::vector<std::string>& clang);

// The options that say which code a subcommand works on.
struct CodeFlags {
  // FILE, then the subcommand's own options, then those for source files.
  std::vector<Option> Around(std::vector<Option> own, Occurs file_occurs = Occurs::kOnce);
  Code Load() const;
  // Every code object of a bundle, or all that have the kernel. Targets that wavejit lacks are
  // skipped with a warning.
  std::vector<Code> LoadAll() const;

  std::string path;
  std::string kernel;
  CodeOptions options;
};

}  // namespace wavejit::cli
