#pragma once

#include <map>

#include "jit/front/decoder.h"
#include "jit/front/field_program.h"
#include "lib/machine/declared_registers.h"
#include "lib/machine/slot.h"

namespace wavejit::jit {

// The native function of all the instructions that lower alike.
struct Pattern {
  // A result of the field program, as a slot holds it. A link is the Block at that PC.
  struct Operand {
    enum Kind : uint8_t { kDword, kQword, kLink };

    uint32_t step;
    Kind kind;
    uint32_t offset;
  };

  // Whether the instruction that gave these results names only declared vector registers.
  bool KeepsTo(const DeclaredRegisters& registers, const std::vector<uint64_t>& results) const;

  Decoded example;
  Placement example_placement;
  FieldProgram fields;
  std::vector<Operand> operands;
  std::map<uint32_t, uint32_t> last_vectors;  // Each operand's last dword, by its number's step.
  uint32_t slot_bytes = sizeof(Slot);
  std::optional<uint32_t> mode_step;  // Gives MODE after an instruction that sets it.
  bool has_effect = false;
  bool ends_block = false;
  bool unsupported = false;
  SlotFunction function = nullptr;  // Null until it is compiled.
};

struct LoweredPattern {
  Pattern pattern;
  ir::Function function;
  // Where the slot has each field, and each kLink's block.
  std::map<const ir::Node*, uint32_t> offsets;
};

LoweredPattern LowerPattern(const RegisterFile& file, const Decoded& decoded,
                            const Placement& placement);

}  // namespace wavejit::jit
