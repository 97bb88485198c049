#include "jit/lower/field_program.h"

#include <algorithm>

namespace wavejit::jit {

uint64_t ReadInput(const Placement& placement, Input input) {
  switch (input) {
    case Input::kPc:
      return placement.pc;
    case Input::kNextPc:
      return placement.next_pc;
    case Input::kMode:
      return placement.mode;
    case Input::kCount:
      return placement.count;
  }
  return placement.words[static_cast<size_t>(input)];
}

uint32_t FieldProgram::Add(const Step& step) {
  const auto same = std::ranges::find_if(steps_, [&](const Step& other) {
    return other.operands == step.operands && other.immediate == step.immediate &&
           other.operation == step.operation;
  });
  if (same != steps_.end()) return same - steps_.begin();
  steps_.push_back(step);
  return steps_.size() - 1;
}

uint32_t FieldProgram::StepOf(const Value& value) {
  if (value.kind == Value::kField) return value.step;
  return Add({.operation = {Op::kConstant}, .immediate = value.bits});
}

Value FieldProgram::Read(const Placement& placement, Input input, Type type) {
  const uint32_t step = Add({.operation = {Op::kField}, .immediate = static_cast<uint64_t>(input)});
  return {.type = type, .kind = Value::kField, .step = step, .bits = ReadInput(placement, input)};
}

Value FieldProgram::Apply(Operation operation, const Value& a, const Value& b, const Value& c) {
  const uint32_t step = Add({operation, {StepOf(a), StepOf(b), StepOf(c)}});
  return {.type = operation.result,
          .kind = Value::kField,
          .step = step,
          .bits = Fold(operation, a.bits, b.bits, c.bits)};
}

void FieldProgram::Require(const Value& value) { steps_[value.step].required = value.bits; }

std::string FieldProgram::Describe() const {
  std::string text;
  for (const Step& step : steps_) {
    if (step.required)
      text += " " + std::to_string(&step - steps_.data()) + "=" + std::to_string(*step.required);
  }
  return text;
}

bool FieldProgram::Replay(const Placement& placement, std::vector<uint64_t>& results) const {
  results.resize(steps_.size());
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Step& step = steps_[i];
    if (step.operation.op == Op::kConstant) {
      results[i] = step.immediate;
    } else if (step.operation.op == Op::kField) {
      results[i] = ReadInput(placement, static_cast<Input>(step.immediate));
    } else {
      const auto [a, b, c] = step.operands;
      results[i] = Fold(step.operation, results[a], results[b], results[c]);
    }
    if (step.required && *step.required != results[i]) return false;
  }
  return true;
}

}  // namespace wavejit::jit
