#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jit/lower/value.h"

namespace wavejit::jit {

// All that is known of an instruction when it is decoded.
struct Placement {
  pcode::Words words = {};
  uint64_t pc = 0;
  uint64_t next_pc = 0;
  uint32_t mode = 0;
  uint32_t count = 0;  // Instructions since the start of the block, with this one.
};

enum class Input : uint8_t { kPc = std::tuple_size_v<pcode::Words>, kNextPc, kMode, kCount };

uint64_t ReadInput(const Placement& placement, Input input);

// The arithmetic on fields that lowering did for one instruction. Replayed for another, it says
// whether the two share a pattern, and gives the operands.
class FieldProgram {
 public:
  Value Read(const Placement& placement, Input input, Type type);
  Value Apply(Operation operation, const Value& a, const Value& b, const Value& c);
  // The pattern holds only for instructions in which `value` has these bits.
  void Require(const Value& value);
  // The step that gives `value`, which is known or a field.
  uint32_t StepOf(const Value& value);

  // Gives the result of each step, or false as soon as a requirement fails.
  bool Replay(const Placement& placement, std::vector<uint64_t>& results) const;
  // With the pcode that was lowered, this decides the pattern's code.
  std::string Describe() const;

 private:
  struct Step {
    Operation operation;  // Or kConstant or kField, with `immediate`.
    std::array<uint32_t, 3> operands = {};
    uint64_t immediate = 0;
    std::optional<uint64_t> required;
  };

  uint32_t Add(const Step& step);

  std::vector<Step> steps_;
};

}  // namespace wavejit::jit
