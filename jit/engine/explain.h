#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "jit/front/region.h"
#include "lib/isa/target.h"

namespace wavejit::jit {

// A kernel as it stands at one point of tier 2's pipeline.
struct Stage {
  std::string name;
  std::string text;
};

// The wave IR as it is lowered and after each pass, and last the host's assembly.
absl::StatusOr<std::vector<Stage>> ExplainKernel(const Target& target,
                                                 const DeclaredRegisters& registers, uint32_t mode,
                                                 const KernelStart& start, const CodeReader& read);

}  // namespace wavejit::jit
