#include "jit/front/field_program.h"

#include <algorithm>

namespace wavejit::jit {

uint32_t FieldProgram::StepOf(const ir::Node* value) {
  const auto known = std::ranges::find(steps_, value->id, &Step::node);
  if (known != steps_.end()) return known - steps_.begin();
  Step step = {.node = value->id,
               .op = value->op,
               .is_signed = value->is_signed(),
               .immediate = value->immediate};
  for (size_t i = 0; i < value->operands.size(); ++i) step.operands[i] = StepOf((*value)[i]);
  if (!value->operands.empty()) step.width = (*value)[0]->width();
  steps_.push_back(step);
  return steps_.size() - 1;
}

std::string FieldProgram::Describe() const {
  std::string text;
  for (const Step& step : steps_) {
    if (step.required)
      text += " " + std::to_string(step.node) + "=" + std::to_string(*step.required);
  }
  return text;
}

bool FieldProgram::Replay(const Placement& placement, std::vector<uint64_t>& results) const {
  results.resize(steps_.size());
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Step& step = steps_[i];
    const auto [a, b, c] = step.operands;
    if (step.op == ir::Op::kConstant) {
      results[i] = step.immediate;
    } else if (step.op == ir::Op::kInput) {
      results[i] = ReadInput(placement, static_cast<Input>(step.immediate));
    } else {
      results[i] =
          ir::Evaluate(step.op, step.width, step.is_signed, results[a], results[b], results[c]);
    }
    if (step.required && *step.required != results[i]) return false;
  }
  return true;
}

}  // namespace wavejit::jit
