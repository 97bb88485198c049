#pragma once

#include <map>

#include "jit/front/liveness.h"
#include "jit/ir/builder.h"

namespace wavejit::jit {

// Follows the scalars that are made from the PC along one path, to say where a computed jump goes.
// Another path may bring other values, so a region proves or tests each answer.
class CodeAddresses {
 public:
  using Scalars = std::map<unsigned, ir::Node*>;

  explicit CodeAddresses(const RegisterFile& file);

  // Steps over the instruction. Gives the target of its computed jump, if that is known.
  std::optional<uint64_t> Step(Scalars& scalars, const RegionInstruction& instruction);

 private:
  RegisterFile file_;
  ir::Function scratch_;
  ir::Builder builder_{scratch_};
};

}  // namespace wavejit::jit
