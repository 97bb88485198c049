#pragma once

#include <map>
#include <string>

#include "jit/front/placement.h"
#include "jit/ir/function.h"

namespace wavejit::jit {

// The arithmetic on fields that lowering did for one instruction. Replayed for another, it says
// whether the two share a pattern, and gives the operands.
class FieldProgram {
 public:
  // The step that gives a field or a constant. The nodes must all be of one function.
  uint32_t StepOf(const ir::Node* value);
  // The pattern holds only for instructions in which the field is as in this one.
  void Require(const ir::Node* field) { steps_[StepOf(field)].required = field->example; }

  // Gives the result of each step, or false as soon as a requirement fails.
  bool Replay(const Placement& placement, std::vector<uint64_t>& results) const;
  // With the pcode that was lowered, this decides the pattern's code.
  std::string Describe() const;

 private:
  struct Step {
    uint32_t node;
    ir::Op op;
    uint8_t width = 0;
    bool is_signed = false;
    std::array<uint32_t, 3> operands = {};
    uint64_t immediate = 0;
    std::optional<uint64_t> required;
  };

  std::vector<Step> steps_;
};

}  // namespace wavejit::jit
