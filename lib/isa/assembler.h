#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/isa/target.h"

namespace wavejit {

struct AssemblerOptions {
  std::string target;                    // Used when there is no .amdgcn_target.
  bool wave64 = false;                   // Used when there is no .amdhsa_wavefront_size32.
  std::string file_name = "<assembly>";  // For errors; .include also looks beside it.
  bool numbers_lines = false;            // In DWARF, unless the text has its own.
};

// Assembles a whole file into a relocatable ELF. Errors give the line and column.
absl::StatusOr<std::vector<uint8_t>> Assemble(std::string_view text,
                                              const AssemblerOptions& options);

// The machine code of a few instructions, which may have labels but no relocations.
absl::StatusOr<std::vector<uint8_t>> AssembleSnippet(std::string_view text, const Target& target,
                                                     unsigned wave_size);

}  // namespace wavejit
